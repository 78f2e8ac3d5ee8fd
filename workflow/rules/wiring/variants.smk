# Paths and input functions of ../variants.smk.

LEDGERS = []  # the rows that each job dropped


def labelling(wildcards):
    return study.classifiers[wildcards.classifier].labelling()


def draw_settings(wildcards):
    return labelling(wildcards).model_dump(include={"controls_per_hit", "match"}) | {"seed": study.seed}


def collect_settings(wildcards):
    return {key: value for key, value in plain(labelling(wildcards)).items() if key not in draw_settings(wildcards)}


for _name in study.classifiers:
    LEDGERS.extend([f"<results>/work/classifiers/{_name}/{stage}.dropped.parquet" for stage in ("collected", "pruned")])
    LEDGERS.extend([f"<results>/work/classifiers/{_name}/{each}/dropped.parquet" for each in study.protocols_of(_name)])
    TARGETS.extend([f"<results>/variants/{_name}/{each}.tsv.gz" for each in study.protocols_of(_name)])
LEDGERS.extend([f"<results>/work/replication/{name}/dropped.parquet" for name in study.replication])
TARGETS.extend(["<results>/tables/dropped.tsv.gz"] if LEDGERS else [])
