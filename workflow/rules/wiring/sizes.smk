# The measures behind the resources of jobs that annotate, fit or score.

from annorisk.config.algorithms import BASELINES
from annorisk.config.scoring import CHOSEN, ModelName

CELLS_A_ROW = 40  # what a variant's own row costs, as features
CELLS_A_STORED_BYTE = 0.6  # dense columns cost a fit more than sparse ones, and compress less
COLUMNS_OF_UNKNOWN_SET = 1500


def fit_cells(wildcards, input):
    """Millions of cells."""
    features = [input.features] if isinstance(input.features, str) else list(input.features)
    features += input.get("lender", [])[:1]
    cells = sum(rows * (columns + CELLS_A_ROW) for rows, columns in map(table_shape, features))
    return cells + CELLS_A_STORED_BYTE * megabytes(*features)


def trained_for(wildcards):
    """The annotation sets and algorithms that a job on a classifier may fit."""
    return trained_in(
        ModelName(wildcards.classifier, wildcards.get("annotations", CHOSEN), wildcards.get("model", CHOSEN))
    )


def trained_in(model):
    return study.candidates(model.classifier) if model.model == CHOSEN else [(model.annotations, model.model)]


def parts_of(pairs):
    sets = {part: each for name, _ in pairs for part, each in declared_sets(name).items()}
    return [each for each in sets.values() if not each.union]


def fit_work(wildcards, input):
    return fit_cells(wildcards, input) * slowness(model for _, model in trained_for(wildcards))


def boosted_rows(wildcards, input):
    return million_rows(input.variants) if BASELINES[wildcards.annotations].estimator == "boosting.Boosting" else 0


def prior_cells(wildcards, input):
    """This job annotates for itself, so there is no file of features to ask."""
    columns = sum(len(each.tracks) or COLUMNS_OF_UNKNOWN_SET for each in parts_of(trained_for(wildcards)))
    return million_rows(input.variants) * (columns + CELLS_A_ROW)


def prior_work(wildcards, input):
    return prior_cells(wildcards, input) * slowness(model for _, model in trained_for(wildcards))


def annotating_work(wildcards, input):
    """Millions of variants, where they have means weighted by LD. Nothing else in annotating is shared out."""
    return million_rows(input.variants) if input.panel and TRACK_SETS[wildcards.annotations].context else 0


def annotating_mb(wildcards, input):
    return min(300 * million_rows(input.variants), 1000) + ld_means_mb([TRACK_SETS[wildcards.annotations]], input)


def scoring_mb(wildcards, input):
    """Variants come in blocks, so only the pool and the chromosome at hand are held."""
    sets = parts_of(trained_in(study.scoring_model(wildcards.name)))
    return min(3 * megabytes(*input), 1000) + ld_means_mb(sets, input)


def ld_means_mb(sets, input):
    """Means weighted by LD hold a few copies of each track at every site of a chromosome."""
    tracks = sum(len(each.tracks) for each in sets if each.context)
    largest = max((megabytes(path) for path in input if path.endswith(".arrow")), default=0)
    return (2 + tracks / 20) * largest if tracks else 0


def scoring_minutes(model_of, rate, size):
    """`rate` is that of a quick algorithm on tracks of intervals."""

    def work(wildcards, input):
        pairs = trained_in(model_of(wildcards.name))
        tracks = [each.tracks.values() if not each.context else () for each in parts_of(pairs)]
        is_plain = all(some and not any(track.per_base for track in some) for some in tracks)
        return size(wildcards, input) * slowness(model for _, model in pairs) * (1 if is_plain else SLOWER)

    return with_sources(minutes(10, rate, work), lambda wildcards: trained_in(model_of(wildcards.name)))


def with_sources(own_minutes, pairs_of):
    """For a job that annotates for itself. It reads a file without an index once for each block of variants."""

    def estimate(wildcards, input, attempt):
        sets = parts_of(pairs_of(wildcards))
        sources = [source for each in sets if (source := each.cadd or each.gwava or each.table)]
        searching = sum(600 if source.remote else streamed_mb(files_of(source)) / 8 for source in sources)
        return own_minutes(wildcards, input, attempt) + attempt * int(searching + sum(map(in_place_minutes, sets)))

    return estimate


def scoring_threads(model_of, units, size):
    """Under a quick algorithm and without means weighted by LD, little of the work can be shared out."""

    def work(wildcards, input):
        pairs = trained_in(model_of(wildcards.name))
        has_ld_means = PANEL and any(each.context for each in parts_of(pairs))
        return size(wildcards, input) if has_ld_means or slowness(model for _, model in pairs) > 1 else 0

    return thread_for_each(units, work)


def packed_genotypes(wildcards, input):
    """MB of PLINK files. From VCF most of the time goes to reading, which is not shared out."""
    return megabytes(*(path for path in input if path.endswith((".bed", ".pgen"))))


def collected_text(wildcards, input):
    """Of population variants, only the few near a hit are kept."""
    share = 0.1 if study.classifiers[wildcards.classifier].controls_within_bp else 1
    return share * text_megabytes(*input.lists) + text_megabytes(*input.genes)


TEXT = measured(text_megabytes)
VARIANT_TEXT = measured(text_megabytes, "variants")
VARIANT_ROWS = measured(million_rows, "variants")
SCORE_ROWS = measured(million_rows, "scores")
PANEL_SIZE = measured(megabytes, "panel")
