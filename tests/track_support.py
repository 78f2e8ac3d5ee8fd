"""Short ways to declare a track and to measure it."""

import subprocess

import pandas as pd

from annorisk.annotations.tracks import annotate
from annorisk.config.annotations import AnnotationSet
from annorisk.config.reference import Genome
from annorisk.simulate.writing import write_bigwig
from support import SHARED

REAL_TRACKS = SHARED / "variants" / "tracks_hg19"


def at(*positions, chrom="1"):
    return pd.DataFrame({"chrom": chrom, "pos": positions})


def written(path, text):
    """With tabs for the text's single spaces, and spaces for its `~`."""
    path.write_text(text.replace(" ", "\t").replace("~", " "))
    return str(path)


def bigwig(path, length, rows):
    write_bigwig(pd.DataFrame(rows, columns=["chrom", "start", "end", "value"]), {"chr1": length}, path)


def features(folder, variants, tracks, genome=None, panel=None, **options):
    annotations = AnnotationSet.model_validate({"tracks": tracks, **options})
    return annotate(variants, annotations, folder / "indexes", Genome.model_validate(genome or {}), panel)


def column(folder, variants, file, genome=None, **track):
    return features(folder, variants, {"x": {"file": file, **track}}, genome)["x"].tolist()


def bedtools(*arguments):
    output = subprocess.run(["bedtools", *map(str, arguments)], check=True, capture_output=True, text=True).stdout
    return pd.DataFrame([line.split("\t") for line in output.splitlines()])
