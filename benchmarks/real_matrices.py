"""The training rows of the real studies under `paper`, built through the library where the data lie beside it."""

from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path

import numpy as np
import yaml
from numpy.typing import NDArray

from annorisk.annotations.cadd import cadd_features
from annorisk.annotations.search import Search
from annorisk.annotations.tracks import annotate
from annorisk.config.loading import load_study
from annorisk.config.reference import Genome
from annorisk.evaluation.protocols import draw
from annorisk.formats.gene_model import read_gene_model
from annorisk.variants.candidates import Collector
from annorisk.variants.ledger import Ledger
from annorisk.variants.pruning import prune
from harness import ROOT

STUDIES = ROOT.parent / "shared" / "studies"
# The study, its classifier and its annotation set.
REAL = {"catalogue": ("catalogue", "gwas_catalogue", "gagliano"), "clinvar_cadd": ("clinvar", "hgmd", "cadd")}


def real_matrices(size: str, scratch: Path) -> Iterator[tuple[str, NDArray[np.float32], NDArray[np.int8]]]:
    """They have one size, which counts as the usual one."""
    if size == "usual" and STUDIES.exists():
        for name in REAL:
            yield f"real_{name}", *real_matrix(name, scratch)


def real_matrix(name: str, scratch: Path) -> tuple[NDArray[np.float32], NDArray[np.int8]]:
    file, classifier, annotations = REAL[name]
    with chdir(ROOT):
        study = load_study(yaml.safe_load((STUDIES / f"{file}.yaml").read_text()))
        genome = Genome(build=study.build, chromosomes=study.chromosomes, chains=study.chains)
        labelling, ledger = study.classifiers[classifier].labelling(), Ledger(lambda dropped: None, classifier)
        genes = read_gene_model(study.reference.genes.file, study.build) if study.reference.genes else None
        candidates = prune(*Collector(labelling, genome, genes, ledger).collect(classifier), None, study.ld, ledger)
        variants = draw(
            candidates, classifier, "paper", labelling.controls_per_hit, labelling.match, study.seed, ledger
        )
        declared = study.annotations[annotations]
        if declared.cadd:
            features = cadd_features(Search(variants, declared.cadd, genome))
        else:
            features = annotate(variants, declared, scratch / "indexes", genome)
    training = features[variants.loc[features.index, "fold"] == 0]
    training = training.loc[:, training.nunique() > 1]
    return np.ascontiguousarray(training, np.float32), variants.loc[training.index, "label"].to_numpy(np.int8)
