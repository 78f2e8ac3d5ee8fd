"""Numbers out of the text columns that `table` reads. A value that is none is refused with its line."""

from typing import NoReturn

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from annorisk.errors import InputError
from annorisk.formats.text import FilePath

_GROUPED = r"[+-]?[1-9]\d{0,2}(?:[,. '\xa0]\d{3})+"


def numbers(table: pd.DataFrame, column: str, path: FilePath, lenient: bool = False) -> pd.Series:
    """A column as floats, with NaN where missing. With `lenient`, words count as missing too."""
    text = table[column]
    try:
        return _cast(text, pa.float64())
    except pa.ArrowInvalid:
        pass
    with_comma = text.str.contains(",", regex=False)
    if with_comma.any() and text[with_comma].str.fullmatch(_GROUPED).all():
        refuse(table, with_comma, column, path, "could have a decimal comma or a thousands separator")
    pointed = text.str.replace(",", ".", regex=False).str.replace("−", "-", regex=False)
    valid = pointed.str.fullmatch(r"(?i)[+-]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]+)?|inf|infinity)")
    if not lenient and (text.notna() & ~valid).any():
        refuse(table, text.notna() & ~valid, column, path, "is not a number")
    return _cast(pointed.where(valid), pa.float64())


def integers(table: pd.DataFrame, column: str, path: FilePath) -> pd.Series:
    """A column as whole numbers: int64, or Int64 where some are missing."""
    text = table[column]
    try:
        values = _cast(text, pa.int64())
    except pa.ArrowInvalid:
        # R writes 1e+05 only where that is exact; a spreadsheet's 1.23E+08 has lost its last digits.
        if (rounded := text.str.fullmatch(r"\d(?:[.,]\d{1,5})?E\+\d+")).any():
            refuse(table, rounded, column, path, "was rounded by a spreadsheet: save the column as plain digits")
        grouped = text.str.fullmatch(_GROUPED)
        if grouped.any() and text[grouped].str.fullmatch(r"\d+\.000").all():
            refuse(table, grouped, column, path, "could have a decimal point or a thousands separator")
        digits = text.mask(grouped, text.str.replace(r"[^\d-]", "", regex=True))
        values = numbers(table.assign(**{column: digits}), column, path)
        if (broken := values.notna() & ((np.floor(values) != values) | (values.abs() > 2**53))).any():
            refuse(table, broken, column, path, "is not a whole number")
    return values.astype("Int64" if values.hasnans else "int64")


def refuse(table: pd.DataFrame, faulty: pd.Series, column: str, path: FilePath, cause: str) -> NoReturn:
    """Raise the error for the first faulty row."""
    row = table[faulty].iloc[0]
    raise InputError(f"{column} {str(row[column])[:60]!r} {cause}", path, int(row["line"]))


def _cast(text: pd.Series, kind: pa.DataType) -> pd.Series:
    values = pc.cast(pa.array(text), kind).to_numpy(zero_copy_only=False)
    return pd.Series(values, index=text.index, name=text.name)
