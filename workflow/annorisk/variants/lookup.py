"""Match one variant table to another by position and alleles."""

from itertools import batched

import numpy as np
import pandas as pd

from annorisk.variants.intervals import expand_ranges

_SITE = ["chrom", "pos"]
BASES = ["A", "C", "G", "T"]
TRANSITIONS = ["AG", "GA", "CT", "TC"]
_NO_ALLELE = ["", ".", "0", "N"]
_UNKNOWN = len(BASES)  # the number of an allele that is not named
_POSITION_BITS = 32


def match_variants(wanted: pd.DataFrame, offered: pd.DataFrame, *, swap_indels: bool = True) -> pd.DataFrame:
    """Find for each wanted variant the one offered row that describes it.

    Returns, on the index of the wanted variants that were found and in their order: `row` (the index label
    in `offered`), `swapped` (ref and alt are the other way round there) and `by_position`.

    The same alleles win over swapped ones. Case is ignored, and strands are never flipped. An offered row
    without alleles stands for every variant at its position. A wanted variant without alleles takes the
    transition, else the alphabetically first SNV, and never an indel. Of equal offered rows the first wins.

    Where both tables name the reference allele first, A>AT and AT>A differ: pass `swap_indels=False`.
    """
    (ref, alt, their_ref, their_alt), lengths = _allele_codes(wanted, offered)
    number, row = _pairs_at_one_site(wanted, offered)
    ref, alt, their_ref, their_alt = ref[number], alt[number], their_ref[row], their_alt[row]
    known = ref != _UNKNOWN
    same = known & (ref == their_ref) & (alt == their_alt)
    swapped = known & (ref == their_alt) & (alt == their_ref)
    if not swap_indels:
        swapped &= lengths[ref] == lengths[alt]
    any_snv = ~known & (their_ref < len(BASES)) & (their_alt < len(BASES))
    transition = any_snv & (abs(their_ref - their_alt) == 2)  # A and G, or C and T, in `BASES`

    kinds = [same, swapped, their_ref == _UNKNOWN, transition, any_snv]
    preference = np.select(kinds, np.arange(len(kinds), dtype=np.int8), default=-1)
    best = np.flatnonzero(preference >= 0)
    if not (np.diff(number[best]) > 0).all():
        best = best[np.lexsort([key[best] for key in (row, their_ref, their_alt, preference, number)])]
        best = best[np.diff(number[best], prepend=-1) > 0]
    return pd.DataFrame(
        {"row": offered.index[row[best]], "swapped": preference[best] == 1, "by_position": preference[best] > 1},
        index=wanted.index[number[best]],
    )


def has_alleles(variants: pd.DataFrame) -> pd.Series:
    """Whether each variant names both its alleles."""
    (ref, _), _ = _allele_codes(variants)
    return pd.Series(ref != _UNKNOWN, variants.index)


def at_sites_of(variants: pd.DataFrame, others: pd.DataFrame) -> pd.Series:
    """Whether each variant shares its position with one of the others.

    Such a variant that `match_variants` does not find has really different alleles.
    """
    shared = variants[_SITE].merge(others[_SITE].drop_duplicates(), how="left", indicator=True)
    return (shared["_merge"] == "both").set_axis(variants.index)


def _allele_codes(*tables: pd.DataFrame) -> tuple[list[np.ndarray], np.ndarray]:
    """Each table's ref and alt as numbers, `BASES` first, and each number's length. A row has both or neither."""
    columns = [column for table in tables for _, column in table.reindex(columns=["ref", "alt"]).astype("str").items()]
    codes, spellings = zip(*(column.array.factorize() for column in columns), strict=True)
    names = pd.concat([pd.Series(part, dtype="str") for part in ([*BASES, ""], *spellings)]).str.upper()
    numbers, alleles = names.mask(names.isin(_NO_ALLELE), "").factorize()
    own_numbers = np.split(numbers, np.cumsum([_UNKNOWN + 1, *map(len, spellings)]))[1:-1]
    coded = [np.append(own, _UNKNOWN).astype(np.int32)[code] for own, code in zip(own_numbers, codes, strict=True)]
    for ref, alt in batched(coded, 2, strict=True):
        unknown = (ref == _UNKNOWN) | (alt == _UNKNOWN)
        ref[unknown] = alt[unknown] = _UNKNOWN
    return coded, alleles.str.len().to_numpy()


def _pairs_at_one_site(wanted: pd.DataFrame, offered: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """The places in both tables of every two rows that share a position, in the order of `wanted`."""
    chrom, _ = pd.concat([wanted["chrom"].astype("str"), offered["chrom"].astype("str")]).array.factorize()
    pos = np.concatenate([wanted["pos"].to_numpy("int64"), offered["pos"].to_numpy("int64")])
    if (pos >> _POSITION_BITS).any():  # no genome has such positions, but a file may
        pos = pd.factorize(pos)[0]
    ours, theirs = np.split(chrom << _POSITION_BITS | pos, [len(wanted)])
    our_order, their_order = np.argsort(ours, kind="stable"), np.argsort(theirs, kind="stable")
    # Searching in order keeps to the cache.
    ours, theirs = ours[our_order], theirs[their_order]
    starts, ends = np.empty((2, len(ours)), np.int64)
    starts[our_order], ends[our_order] = theirs.searchsorted(ours), theirs.searchsorted(ours, "right")
    number, places = expand_ranges(starts, ends)
    return number, their_order[places]
