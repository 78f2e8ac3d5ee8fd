"""An annotation file for LDSC."""

import numpy as np
import pandas as pd

from annorisk.formats.bare_rows import Counts, one_word
from annorisk.formats.store import write_table
from annorisk.formats.text import FilePath
from annorisk.variants.chromosomes import chromosome_rank

MEDIAN, TOP_TENTH = 50, 90


def write_ldsc_annotation(sites: pd.DataFrame, path: FilePath) -> Counts:
    """`sites` are the lines of one chromosome's genotypes, with their `percentile`. LDSC joins them by row number."""
    percentile = sites["percentile"].fillna(MEDIAN)
    table = {
        "CHR": chromosome_rank(sites["chrom"]),
        "BP": sites["pos"],
        "SNP": one_word(sites["id"]).fillna("."),
        "CM": 0,  # LDSC takes genetic distances from the .bim file
        "annorisk_rank": (percentile / 100).round(5).astype(np.float32),
        "annorisk_top10": (percentile > TOP_TENTH).astype(np.int8),
    }
    write_table(pd.DataFrame(table), path)
    return {"written": len(sites), "with the median's rank": int(sites["percentile"].isna().sum())}
