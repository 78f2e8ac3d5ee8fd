import subprocess

import numpy as np
import pandas as pd
import pytest

from annorisk.errors import InputError
from annorisk.formats.chain import read_chain
from annorisk.variants.panel import Panel
from annorisk.variants.panel_build import build_panel
from support import SHARED, needs, needs_shared

# Genotypes of 12 people. NEAR differs from TAG in one of them; OTHER is unrelated to both.
TAG, NEAR, MIRROR, OTHER = "000011112222", "000011112221", "222211110000", "010101010100"
NEAR_R2 = np.corrcoef(np.array(list(TAG), int), np.array(list(NEAR), int))[0, 1] ** 2
CLEAN = [
    (100, "rs1", "A", "G", TAG),
    (200, "rs2", "C", "T", NEAR),
    (300, "rs3", "G", "A", OTHER),
    (400, "rs4", "T", "C", MIRROR),
    (2000, "rs5", "A", "C", TAG),
]
CALLS = {"0": "0/0", "1": "0/1", "2": "1/1", ".": "./.", "b": "0/2", "B": "2/2"}


def write_vcf(path, rows, chrom="22", header=""):
    names = "\t".join(f"p{number}" for number in range(len(rows[0][4])))
    lines = [f"##fileformat=VCFv4.2\n{header}#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\t{names}"]
    for *site, calls in rows:
        lines.append("\t".join(map(str, [chrom, *site, ".", ".", ".", "GT", *map(CALLS.get, calls)])))
    path.write_text("\n".join(lines) + "\n")
    return path


def panel_from(path, **options):
    output = path.with_name(f"{path.name}.arrow")
    build_panel([path], "22", output, **options)
    return Panel({"22": output})


@pytest.fixture
def panel_of(tmp_path):
    paths = (tmp_path / f"{number}.vcf" for number in range(9))
    return lambda rows, **options: panel_from(write_vcf(next(paths), rows), window_bp=1000, **options)


def at(*positions, **columns):
    """Variants whose index is their position."""
    return pd.DataFrame({"chrom": "22", "pos": positions, **columns}, index=list(positions))


EVERYWHERE = at(2000, 400, 300, 250, 200, 100)


def test_proxies_frequencies_and_partners(panel_of):
    panel = panel_of(CLEAN)
    proxies = panel.proxies(EVERYWHERE)
    assert proxies[["row", "pos"]].to_numpy().tolist() == [
        [400, 100], [400, 200], [200, 100], [200, 400], [100, 200], [100, 400],
    ]  # fmt: skip
    assert np.allclose(proxies["r2"], [1, NEAR_R2, NEAR_R2, NEAR_R2, NEAR_R2, 1])
    found = panel.lookup(EVERYWHERE)
    assert found.index.tolist() == [2000, 400, 300, 200, 100]
    assert found["partners"].tolist() == [0, 2, 0, 2, 2]
    assert np.allclose(found["maf"] * 24, [12, 12, 5, 11, 12])
    assert found.loc[300, ["ref", "alt"]].tolist() == ["G", "A"]


UNTIDY = {
    "unsorted": CLEAN[::-1],
    "no IDs": [(pos, ".", *rest) for pos, _, *rest in CLEAN],
    "repeated": [*CLEAN, CLEAN[0], (200, "again", "T", "C", "222211110001")],
    "monomorphic": [(100, "m", "A", "C", "0" * 12), *CLEAN, (250, "n", "A", "C", "2" * 12)],
    "seldom called": [*CLEAN, (250, "s", "A", "C", "0...1...2...")],
    "no position": [(0, "u", "A", "C", TAG), *CLEAN],
    "shared with a rarer SNV": [(100, "r", "A", "C", OTHER), *CLEAN],
    "shared with an indel": [(200, "i", "C", "CT", "012012012012"), *CLEAN],
    "two alleles on a line": [(100, "rs1", "A", "G,T", "bb0011112222"), *CLEAN[1:]],
}


@pytest.mark.parametrize("kind", UNTIDY)
def test_an_untidy_panel_answers_as_the_clean_one(panel_of, kind):
    clean, untidy = panel_of(CLEAN), panel_of(UNTIDY[kind])
    variants = at(400, 250, 200, 100)
    pd.testing.assert_frame_equal(untidy.proxies(variants), clean.proxies(variants))
    columns = ["maf", "partners"]
    pd.testing.assert_frame_equal(untidy.lookup(variants)[columns], clean.lookup(variants)[columns])
    lines = untidy.sites("22").query("allele == 1").fillna({"id": "."})
    assert lines[["pos", "id", "ref"]].to_numpy().tolist() == [list(row[:3]) for row in UNTIDY[kind]]


def test_each_allele_of_a_line_has_its_own_proxies(panel_of):
    panel = panel_of([(100, ".", "A", "G,T", "1111bbbb0000"), (200, ".", "C", "T", "000011110000")])
    variants = pd.DataFrame({"chrom": "22", "pos": 100, "ref": "A", "alt": ["G", "T"]})
    assert panel.proxies(variants)[["row", "pos"]].to_numpy().tolist() == [[1, 200]]


def test_alleles_match_swapped_and_in_lower_case_but_not_others(panel_of):
    variants = at(100, 200, 300, 400, ref=["G", "c", "G", None], alt=["A", "t", "C", None])
    assert panel_of(CLEAN).lookup(variants)["ref"].to_dict() == {100: "A", 200: "C", 400: "T"}


def test_variants_elsewhere_give_empty_tables(panel_of):
    panel = panel_of(CLEAN)
    for variants in (at(100).assign(chrom="1"), at(7), at(7).iloc[:0]):
        assert panel.lookup(variants).shape == panel.proxies(variants).shape == (0, 4)
        assert panel.linked(variants, 0.1, 100).shape == (0, 3)
        assert panel.weighted_sums(variants).shape == (0, 1)


def test_rare_sites_have_no_proxies_but_can_be_linked(panel_of):
    panel = panel_of([*CLEAN, (350, ".", "A", "C", OTHER)], min_maf=0.3)
    assert panel.lookup(at(300, 350))["partners"].tolist() == [0, 0]
    assert panel.linked(at(350, 300), 0.8, 50).to_numpy().tolist() == [[300, 350, 1]]


def test_linked_takes_its_own_threshold_and_window(panel_of):
    panel = panel_of(CLEAN)
    assert panel.linked(EVERYWHERE, 0.95, 1600)[["row_a", "row_b"]].to_numpy().tolist() == [
        [100, 400],
        [400, 2000],
    ]


def test_weighted_sums_and_the_ld_score(panel_of):
    r2 = np.corrcoef([np.array(list(row[4]), int) for row in CLEAN[:4]])[0] ** 2
    weights = r2 - (1 - r2) / 10
    panel = panel_of(CLEAN)
    assert panel.weighted_sums(at(2000, 100))["ld_score"].tolist() == pytest.approx([1, weights.sum()])
    sums = panel.weighted_sums(at(100), lambda sites: sites.loc[sites["id"] != "rs2", ["pos"]], window_bp=200)
    assert sums["pos"].tolist() == pytest.approx([100 * weights[0] + 300 * weights[2]])


def test_only_the_chosen_people_count(panel_of, tmp_path):
    (tmp_path / "people").write_text("".join(f"p{n} {'EUR' if n < 11 else 'AFR'}\n" for n in range(12)))
    panel = panel_of(CLEAN, samples=[tmp_path / "people"], populations=["EUR"])
    assert panel.proxies(at(100))["r2"].tolist() == [1, 1]
    assert "11 people" in panel.notes()[0]


def test_a_panel_on_another_build_is_lifted(panel_of, tmp_path):
    # Bases 1 to 150 move up by 1,000; 151 to 250 are lost; 251 to 450 are turned round, 251 landing on 1,500.
    (tmp_path / "chain").write_text(
        "chain 1 chr22 9000 + 0 150 chr22 9000 + 1000 1150 1\n150\n\n"
        "chain 1 chr22 9000 + 250 450 chr22 9000 - 7500 7700 2\n200\n\n"
        "chain 1 chr22 9000 + 1900 2100 chr21 9000 + 1100 1300 3\n200\n"
    )
    panel = panel_of(CLEAN, build="GRCh38", chain=read_chain(tmp_path / "chain"))
    assert panel.proxies(at(1100))["pos"].tolist() == [1351]
    assert panel.lookup(at(1351, ref=["A"], alt=["G"]))["partners"].tolist() == [1]
    sites = panel.sites("22")
    assert sites[["pos", "id", "ref", "alt"]].to_numpy().tolist() == [list(row[:4]) for row in CLEAN]
    assert sites["study_pos"].fillna(0).tolist() == [1100, 0, 1451, 1351, 0]
    assert "2 sites that have no position" in panel.notes()[1]


def test_a_chain_in_the_wrong_direction_is_refused(panel_of, tmp_path):
    (tmp_path / "chain").write_text("chain 1 chr22 51304566 + 0 3000 chr22 50818468 + 10 3010 1\n3000\n")
    chain = read_chain(tmp_path / "chain")
    assert panel_of(CLEAN, build="GRCh37", chain=chain).proxies(at(110))["pos"].tolist() == [210, 410]
    with pytest.raises(InputError, match="on GRCh38, but its chain runs from GRCh37 to GRCh38"):
        panel_of(CLEAN, build="GRCh38", chain=chain)


@pytest.mark.parametrize(
    ("vcf", "message"),
    [
        ({"rows": CLEAN, "chrom": "21"}, "no variants on chromosome 22"),
        ({"rows": [(51_000_000, ".", "A", "G", TAG)]}, "past the end .* probably on GRCh37"),
        ({"rows": CLEAN, "header": "##contig=<ID=chr22,length=51304566>\n"}, "those of GRCh37"),
        ({"rows": [(1, ".", "A", "G", "000")]}, "no variant .* varies"),
        ({"rows": [(1, ".", "A", "G", "01")]}, "in 2 samples"),
    ],
)
def test_a_panel_that_cannot_serve_is_refused_and_leaves_nothing(tmp_path, vcf, message):
    with pytest.raises(InputError, match=f"panel.vcf: .*{message}"):
        panel_from(write_vcf(tmp_path / "panel.vcf", **vcf), build="GRCh38")
    assert [path.name for path in tmp_path.iterdir()] == ["panel.vcf"]


def test_a_chromosome_may_lie_in_any_of_several_files(tmp_path, panel_of):
    files = [
        write_vcf(tmp_path / "start.vcf", CLEAN[:2]),
        write_vcf(tmp_path / "other.vcf", [(1, ".", "A", "G", "012")], chrom="Y"),
        write_vcf(tmp_path / "end.vcf", CLEAN[2:]),
    ]
    build_panel(files, "22", tmp_path / "22.arrow", window_bp=1000)
    joined = Panel({"22": tmp_path / "22.arrow"})
    pd.testing.assert_frame_equal(joined.proxies(EVERYWHERE), panel_of(CLEAN).proxies(EVERYWHERE))


def plink(program, *arguments):
    subprocess.run([program, *arguments, "--threads", "1", "--memory", "700"], check=True, capture_output=True)


def assert_pairs_as_plink(bed, panel, folder, r2):
    window = ["--ld-window", "999999", "--ld-window-kb", "1000", "--ld-window-r2", str(r2)]
    plink(
        "plink1.9",
        "--bfile",
        bed.with_suffix(""),
        "--maf",
        "0.01",
        "--r2",
        *window,
        "--out",
        folder / "plink",
    )
    # PLINK keeps pairs exactly at the threshold, and prints six digits.
    theirs = pd.read_csv(folder / "plink.ld", sep=r"\s+").query("R2 > @r2")
    sites = panel.sites("22")
    ours = panel.proxies(sites.set_axis(sites["pos"])).query("row < pos and r2 > @r2 + 5e-7")
    assert len(theirs) > 500
    assert ours[["row", "pos"]].to_numpy().tolist() == theirs[["BP_A", "BP_B"]].to_numpy().tolist()
    assert np.allclose(ours["r2"], theirs["R2"], atol=1e-6)


@needs("plink1.9", "plink2")
@pytest.mark.parametrize("r2", [0.2, 0.8])
def test_three_formats_with_missing_calls_give_the_pairs_of_plink(tmp_path, r2):
    random = np.random.default_rng(1)
    founders = random.binomial(2, random.uniform(0, 1, (100, 1)) ** 2, (100, 301))
    calls = founders[np.sort(random.integers(100, size=600))].astype("U1")
    calls[random.random(calls.shape) < 0.01] = "0"
    calls[random.random(calls.shape) < random.uniform(0, 0.2, (600, 1))] = "."
    vcf = write_vcf(
        tmp_path / "g.vcf", [(125_000 * n + 1 >> 1, f"v{n}", "A", "G", row) for n, row in enumerate(calls, 1)]
    )
    for form in ("--make-bed", "--make-pgen"):
        plink("plink2", "--vcf", vcf, form, "--out", tmp_path / "g")
    for suffix in (".vcf", ".bed", ".pgen"):
        assert_pairs_as_plink(vcf.with_suffix(".bed"), panel_from(vcf.with_suffix(suffix), r2=r2), tmp_path, r2)


@needs("plink1.9")
@needs_shared
def test_real_genotypes_give_the_pairs_of_plink(tmp_path):
    bed = SHARED / "variants" / "genotypes_1000g_eur" / "1000G.EUR.22.bed"
    build_panel([bed], "22", tmp_path / "22.arrow")
    assert_pairs_as_plink(bed, Panel({"22": tmp_path / "22.arrow"}), tmp_path, 0.8)


@needs_shared
def test_ld_scores_follow_the_published_ones(tmp_path):
    build_panel([SHARED / "variants/genotypes_1000g_eur/1000G.EUR.22.bed"], "22", tmp_path / "22.arrow")
    published = pd.read_csv(SHARED / "variants/controls/hapmap3_hg19.tsv.gz", sep="\t").query("chrom == 22")
    variants = published.rename(columns={"pos_hg19": "pos"}).assign(chrom="22")
    ours = Panel({"22": tmp_path / "22.arrow"}).weighted_sums(variants)["ld_score"]
    assert len(ours) > 15_000
    assert ours.corr(published["ldscore_eur"]) > 0.99
