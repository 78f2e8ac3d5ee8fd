"""Every row of a user's file back, in its order, with a score and percentile or the reason why it has none."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa

from annorisk.config.sources import Source
from annorisk.errors import InputError
from annorisk.evaluation.fitted import FittedModel
from annorisk.formats.variant_columns import ASSOCIATION
from annorisk.ranking.annotating import Annotations
from annorisk.ranking.drivers import drivers
from annorisk.variants.reading import iter_variants, with_alleles

_EXACT_BITS = 24  # of a float32
_LIFTED = ("chrom", "ref", "alt", "a1", "a2")
_TEXT = ("id", *_LIFTED, *(f"input_{name}" for name in _LIFTED), "reason", "drivers")
SCORED = pa.schema(
    dict.fromkeys(("line", "input_pos", "pos"), pa.int64())
    | dict.fromkeys(_TEXT, pa.large_string())
    | dict.fromkeys(("mlog10p", "z", "n", "score", "percentile"), pa.float64())
)


def score_file(source: Source, model: FittedModel, annotations: Annotations) -> Iterator[pd.DataFrame]:
    """Blocks with the columns of `SCORED`: those named `input_` on the file's build, the others on the model's."""
    read = scored = 0
    reasons: list[str] = []
    for block in iter_variants(source, annotations.genome, (*ASSOCIATION, "maf")):
        if not read:
            annotations.known.check_build(block)
        annotations.known.place(block, same_build=source.build in (None, annotations.genome.build))
        block = with_alleles(block)
        result = score_variants(block[block["problem"].isna()], model, annotations).reindex(block.index)
        reason = block["problem"].mask(block["problem"].isna() & result["score"].isna(), "not annotated")
        read, scored = read + len(block), scored + result["score"].count()
        reasons = reasons or reason.dropna().head(1).tolist()
        absent = {name: None for name in _TEXT if name not in block}
        yield block.assign(**absent | {"reason": reason, **result}).reindex(columns=SCORED.names)
    if not scored:
        cause = (
            f"none of its {read:,} rows can be scored; the first because it has: {reasons[0]}" if read else "no rows"
        )
        raise InputError(cause, source.file[0])


def score_variants(variants: pd.DataFrame, model: FittedModel, annotations: Annotations) -> pd.DataFrame:
    """`score`, `percentile` and `drivers` of the variants that are annotated, each by the fit that never saw it."""
    empty = {"score": [], "percentile": [], "drivers": pd.array([], "str")}
    parts = [pd.DataFrame(empty, index=variants.index[:0])]
    for features in annotations.blocks(variants) if len(variants) else ():
        matrix = model.matrix(features)
        for fit, rows in model.by_fit(variants["chrom"].loc[features.index]):
            distinct, which = _distinct_rows(matrix[rows])
            scores = model.on_common_scale(fit, fit.score(distinct))
            part = {
                "score": scores,
                "percentile": model.percentile(scores),
                "drivers": drivers(fit, distinct, annotations.groups),
            }
            parts.append(pd.DataFrame(part).iloc[which].set_axis(features.index[rows]))
    return pd.concat(parts)


def _distinct_rows(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray | slice]:
    """A few yes/no columns have few combinations, and each is scored once. Also gives each row's place among them."""
    if matrix.shape[1] > _EXACT_BITS or not ((matrix == 0) | (matrix == 1)).all():
        return matrix, slice(None)
    bits = np.arange(matrix.shape[1])
    which, codes = pd.factorize((matrix @ (1 << bits).astype(np.float32)).astype(np.int32))
    return (codes[:, None] >> bits & 1).astype(matrix.dtype), which
