"""Which rows of the GWAS Catalog are about a trait."""

import re
import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher

import pandas as pd

from annorisk.errors import InputError

COLUMNS = ("trait", "mapped_trait")
MOST_NAMED = 12
MOST_SUGGESTED = 3
LEAST_LIKENESS = 0.6


def of_trait(rows: pd.DataFrame, phrases: Sequence[str]) -> pd.Series:
    """Whether either name of a row's trait holds one of the phrases, as whole words in their order."""
    names, file = rows[rows.columns.intersection(COLUMNS)], rows["source"].iloc[0]
    if names.columns.empty:
        raise InputError("`trait` needs the GWAS Catalog's column DISEASE/TRAIT or MAPPED_TRAIT", file)
    known = {name: _words(name) for name in sorted(set(names.stack().dropna()))}
    wanted = []
    for phrase in phrases:
        sought = f" {' '.join(_words(phrase))} "
        found = [name for name, words in known.items() if words and sought in f" {' '.join(words)} "]
        if not found:
            raise InputError(f'no row has the trait "{phrase}"{_near(_words(phrase), known)}', file)
        wanted += found
    return names.isin(wanted).any(axis=1)


def trait_note(hits: pd.DataFrame) -> str:
    """The names that the phrases took in, so that a stray one is seen."""
    counts = hits[hits.columns.intersection(COLUMNS)].bfill(axis=1).iloc[:, 0].value_counts()
    counts = counts.sort_index().sort_values(ascending=False, kind="stable")
    named = [f"{name} ({count:,})" for name, count in counts.head(MOST_NAMED).items()]
    more = [f"and {len(counts) - MOST_NAMED:,} rarer names"] if len(counts) > MOST_NAMED else []
    return f"The Catalog's significant rows of this trait: {'; '.join(named + more)}."


def _words(text: str) -> list[str]:
    """Case, accents, punctuation and a final s do not count: Crohn's, Crohns and Crohn are one word."""
    plain = re.sub(r"['’\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return [word.removesuffix("s") if len(word) > 3 else word for word in re.findall(r"\w+", plain)]


def _near(sought: list[str], known: dict[str, list[str]]) -> str:
    matcher = SequenceMatcher(b=" ".join(sought))

    def likeness(words: list[str]) -> float:
        ratios = [0.0]
        for first in range(max(len(words) - len(sought), 0) + 1):
            matcher.set_seq1(" ".join(words[first : first + len(sought)]))
            ratios.append(matcher.ratio() if matcher.quick_ratio() >= LEAST_LIKENESS else 0.0)
        return max(ratios)

    ranked = sorted((-likeness(words), len(name), name) for name, words in known.items())
    near = [f'"{name}"' for score, _, name in ranked[:MOST_SUGGESTED] if -score >= LEAST_LIKENESS]
    return f"; did you mean {' or '.join(near)}?" if near else ""
