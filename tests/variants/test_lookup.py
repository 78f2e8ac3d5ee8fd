import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from annorisk.variants.lookup import at_sites_of, has_alleles, match_variants


def table(rows, first=0):
    frame = pd.DataFrame(rows, columns=["chrom", "pos", "ref", "alt"])
    return frame.set_axis(range(first, first + len(rows))).astype({"pos": "int64", "chrom": "str"})


def test_swapped_and_lower_case_alleles_match_and_different_ones_do_not():
    offered = table([("1", 5, "A", "G"), ("2", 5, "C", "T")], first=70)
    wanted = table(
        [("1", 5, "a", "g"), ("1", 5, "G", "A"), ("1", 5, "A", "C"), ("1", 5, "T", "C"), ("3", 5, "A", "G")],
        10,
    )
    found = match_variants(wanted, offered)
    assert found.to_dict("index") == {
        10: {"row": 70, "swapped": False, "by_position": False},
        11: {"row": 70, "swapped": True, "by_position": False},
    }
    assert at_sites_of(wanted, offered).tolist() == [True, True, True, True, False]


def test_a_variant_without_alleles_takes_the_transition_else_the_first_snv():
    offered = table(
        [("1", 1, "C", alt) for alt in ("A", "T", "G")]
        + [("1", 2, "C", alt) for alt in ("G", "CA", "A")]
        + [("1", 3, "C", "CA")]
    )
    wanted = table([("1", 1, None, None), ("1", 2, "C", "."), ("1", 3, None, None)])
    found = match_variants(wanted, offered)
    assert found["row"].to_dict() == {0: 1, 1: 5}
    assert found["by_position"].all()
    assert not has_alleles(wanted).any()


def test_an_insertion_is_not_the_deletion_when_orientation_is_known():
    wanted, offered = table([("1", 1, "A", "AT")]), table([("1", 1, "AT", "A")])
    assert match_variants(wanted, offered)["swapped"].tolist() == [True]
    assert match_variants(wanted, offered, swap_indels=False).empty


def test_a_table_without_allele_columns_serves_every_allele():
    wanted = table([("1", 1, "A", "AT"), ("1", 1, "A", "G")])
    assert match_variants(wanted, wanted[["chrom", "pos"]].tail(1))["row"].tolist() == [1, 1]


alleles = st.sampled_from([("A", "G"), ("G", "A"), ("A", "C"), ("A", "T"), ("A", "AT"), (None, None)])
rows = st.lists(
    st.tuples(st.sampled_from("1X"), st.integers(1, 2), alleles).map(lambda row: (*row[:2], *row[2])),
    unique=True,
    max_size=12,
)


@settings(max_examples=40, deadline=None)
@given(rows, rows)
def test_matches_follow_the_stated_order_of_preference(wanted, offered):
    expected = {}
    for number, (chrom, pos, ref, alt) in enumerate(wanted):
        if ref:
            choices = [(ref, alt), (alt, ref), (None, None)]
        else:
            choices = [(None, None), ("G", "A"), ("A", "G"), ("A", "C"), ("A", "T")]
        present = [offered.index((chrom, pos, *pair)) for pair in choices if (chrom, pos, *pair) in offered]
        if present:
            expected[number] = present[0]
    assert match_variants(table(wanted), table(offered))["row"].to_dict() == expected


def test_positions_that_no_genome_has_are_still_told_apart():
    wanted = table([("1", 2**32 + 5, "A", "G"), ("1", -1, "A", "G"), ("2", -1, "A", "G")])
    offered = table([("2", 5, "A", "G"), ("1", 5, "A", "G"), ("2", -1, "A", "G")])
    assert match_variants(wanted, offered)["row"].to_dict() == {2: 2}
