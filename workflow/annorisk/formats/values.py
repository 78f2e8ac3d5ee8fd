"""Numbers out of the text columns that `table` reads. A value that is none is refused with its line."""

from typing import NoReturn

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from annorisk.errors import InputError
from annorisk.formats.text import FilePath

_GROUPED = r"[+-]?[1-9]\d{0,2}(?:[,. '\xa0]\d{3})+"
_NUMBER = r"(?i)[+-]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]+)?|inf|infinity)"
# By decimal mark: a number with thousands separators, and one with decimals.
_WITH_THOUSANDS = {
    ".": r"[+-]?[1-9]\d{0,2}(?:[, '\xa0]\d{3})+(?:\.\d+)?",
    ",": r"[+-]?[1-9]\d{0,2}(?:[. '\xa0]\d{3})+(?:,\d+)?",
}
_WITH_DECIMALS = {".": r"[+−-]?[\d, '\xa0]*\.\d+(?:[eE][+-]?\d+)?", ",": r"[+−-]?[\d. '\xa0]*,\d+(?:[eE][+-]?\d+)?"}
_EITHER = r"[+-]?[1-9]\d{0,2}[.,]\d{3}"  # 1,234 or 1.234
_IN_DOUBT = "could have a decimal mark or a thousands separator: save it with decimal points and no such separators"
_SAMPLE_SIZE = 50


def numbers(table: pd.DataFrame, column: str, path: FilePath, lenient: bool = False) -> pd.Series:
    """A column as floats, with NaN where missing. With `lenient`, words count as missing too."""
    text = table[column]
    try:
        values = _cast(text, pa.float64())
    except pa.ArrowInvalid:
        plain = _plainly_written(table, column, path)
        if (words := text.notna() & ~plain.str.fullmatch(_NUMBER)).any() and not lenient:
            refuse(table, words, column, path, "is not a number")
        return _cast(plain.mask(words), pa.float64())
    if _has_only_thousands_points(text) and "," in _marks_beside(table, column):
        refuse(table, text.str.fullmatch(_EITHER), column, path, _IN_DOUBT)
    return values


def _plainly_written(table: pd.DataFrame, column: str, path: FilePath) -> pd.Series:
    """With decimal points and no thousands separators. Only other decimal commas make 1,234 a decimal."""
    text = table[column].str.replace("−", "-", regex=False)
    marks = _decimal_marks(text) or _marks_beside(table, column)
    in_doubt = np.where(text.str.contains(",", regex=False), marks != {","}, "," in marks) & text.str.fullmatch(_EITHER)
    if in_doubt.any():
        refuse(table, in_doubt, column, path, _IN_DOUBT)
    mark = "," if marks == {","} else "."
    grouped = text.str.fullmatch(_WITH_THOUSANDS[mark])
    return text.mask(grouped, text.str.replace(rf"[^\d{mark}-]", "", regex=True)).str.replace(",", ".", regex=False)


def _decimal_marks(text: pd.Series) -> set[str]:
    """Those that some value has, which cannot be a thousands separator there."""
    text = text[~text.str.fullmatch(_GROUPED)]
    return {mark for mark, pattern in _WITH_DECIMALS.items() if text.str.fullmatch(pattern).any()}


def _marks_beside(table: pd.DataFrame, column: str) -> set[str]:
    others = table.iloc[:_SAMPLE_SIZE, :_SAMPLE_SIZE].drop(columns=column, errors="ignore").select_dtypes("str")
    return _decimal_marks(pd.Series(others.to_numpy().ravel(), dtype="str"))


def _has_only_thousands_points(text: pd.Series) -> bool:
    """Whether each point could be a thousands separator. The first rows settle that for nearly every column."""
    for part in map(pa.array, (text.head(_SAMPLE_SIZE), text)):
        pointed = part.filter(pc.match_substring(part, "."))
        if not (len(pointed) and pc.all(pc.match_substring_regex(pointed, f"^{_EITHER}$")).as_py()):
            return False
    return True


def integers(table: pd.DataFrame, column: str, path: FilePath) -> pd.Series:
    """A column as whole numbers: int64, or Int64 where some are missing."""
    text = table[column]
    try:
        values = _cast(text, pa.int64())
    except pa.ArrowInvalid:
        # R writes 1e+05 only where that is exact; a spreadsheet's 1.23E+08 has lost its last digits.
        if (rounded := _lost_digits(text)).any():
            refuse(table, rounded, column, path, "was rounded by a spreadsheet: save the column as plain digits")
        grouped = text.str.fullmatch(_GROUPED)
        if grouped.any() and text[grouped].str.fullmatch(r"\d+\.000").all():
            refuse(table, grouped, column, path, _IN_DOUBT)
        digits = text.mask(grouped, text.str.replace(r"[^\d-]", "", regex=True))
        values = numbers(table.assign(**{column: digits}), column, path)
        if (broken := values.notna() & ((np.floor(values) != values) | (values.abs() > 2**53))).any():
            refuse(table, broken, column, path, "is not a whole number")
    return values.astype("Int64" if values.hasnans else "int64")


def _lost_digits(text: pd.Series) -> pd.Series:
    text = text.where(text.str.fullmatch(r"\d(?:[.,]\d+)?E\+\d\d?"))
    return (text.str.find("E") - 2).clip(lower=0) < text.str.replace(r".*\+", "", regex=True).astype(float)


def refuse(table: pd.DataFrame, faulty: pd.Series, column: str, path: FilePath, cause: str) -> NoReturn:
    """Raise the error for the first faulty row."""
    row = table[faulty].iloc[0]
    raise InputError(f"{column} {str(row[column])[:60]!r} {cause}", path, int(row["line"]))


def _cast(text: pd.Series, kind: pa.DataType) -> pd.Series:
    values = pc.cast(pa.array(text), kind).to_numpy(zero_copy_only=False)
    return pd.Series(values, index=text.index, name=text.name)
