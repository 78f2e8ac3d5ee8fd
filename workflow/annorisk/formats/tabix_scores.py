"""Scores by position, compressed with bgzip and indexed by tabix."""

import io
from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd
import pysam

from annorisk.formats.atomic import atomic
from annorisk.formats.bare_rows import Counts, append_rows, one_word, whole_chromosomes
from annorisk.formats.text import FilePath

COLUMNS = ["chrom", "pos", "id", "ref", "alt", "effect_allele", "other_allele", "score", "percentile"]
_ALLELES = ["ref", "alt", "a1", "a2"]


def write_tabix_scores(blocks: Iterable[pd.DataFrame], path: FilePath, build: str, simulated: bool = False) -> Counts:
    """The scored rows, sorted as the index needs them. The index is `path`.tbi."""
    counts: Counter[str] = Counter()
    header = f"##reference={build}\n" + "##simulated=true\n" * simulated + "#" + "\t".join(COLUMNS) + "\n"
    with atomic(f"{path}.tbi") as index, atomic(path) as partial:
        with pysam.BGZFile(str(partial), "wb1", None) as file:  # type: ignore[arg-type]
            file.write(header.encode())
            for rows in whole_chromosomes(_scored(blocks, counts)):
                text = io.BytesIO()
                append_rows(rows.sort_values("pos", kind="stable")[["chrom", *rows.columns[:-1]]], text)
                file.write(text.getvalue())
        pysam.tabix_index(str(partial), seq_col=0, start_col=1, end_col=1, index=str(index))
    return dict(counts)


def _scored(blocks: Iterable[pd.DataFrame], counts: Counter[str]) -> Iterator[pd.DataFrame]:
    for block in blocks:
        rows = block[block["score"].notna() & (block["pos"] > 0)]
        counts.update({"written": len(rows), "left out without a score or position": len(block) - len(rows)})
        yield pd.DataFrame(
            {
                "chrom": rows["chrom"],
                "pos": rows["pos"].astype(np.int32),
                "id": one_word(rows["id"]),
                **{name: one_word(rows[name]).astype("category") for name in _ALLELES},
                "score": rows["score"].astype(np.float32),
                "percentile": rows["percentile"].round(3).astype(np.float32),
            }
        )
