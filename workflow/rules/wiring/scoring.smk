# Paths and input functions of ../scoring.smk.

from annorisk.config.scoring import CHOSEN

TARGETS.extend([f"<results>/scores/{name}.tsv.gz" for name in study.score])
CHOICES = "<results>/tables/choices/{classifier}.tsv"


def candidates(wildcards):
    return study.candidates(wildcards.classifier)


def candidate_sets(wildcards):
    return list(dict.fromkeys(name for name, _ in candidates(wildcards)))


def model_file(name):
    return SAVED_MODEL.format(**name._asdict())


def model_files(name):
    """What a model reads when it scores: its sets' files and indexes, the panel, and its pool."""
    names = (
        [name.annotations] if name.annotations != CHOSEN else [each for each, _ in study.candidates(name.classifier)]
    )
    sets = {part: each for annotations in names for part, each in declared_sets(annotations).items()}
    indexes = [file for part in sets if part in TRACK_SETS for file in track_files(part)]
    return list(dict.fromkeys(files_of(sets, pool_of(name.classifier), CHAINS) + indexes + list(PANEL.values())))


def scoring_model(wildcards):
    return model_file(study.scoring_model(wildcards.name))


def scoring_files(wildcards):
    return model_files(study.scoring_model(wildcards.name))


def scoring_choices(wildcards):
    name = study.scoring_model(wildcards.name)
    return [CHOICES.format(classifier=name.classifier)] if name.model == CHOSEN else []


def scored_input(wildcards):
    return study.score[wildcards.name].reading()
