import pytest

from annorisk.errors import InputError
from annorisk.formats.samples import listed_samples

AVAILABLE = ["NA1", "NA2", "NA3", "NA4"]
PANEL = "NA3\tCEU\tEUR\tmale\nNA2\tYRI\tAFR\tmale\nNA1\tFIN\tEUR\tfemale\nNA9\tGBR\tEUR\tmale\n"


def chosen(tmp_path, text, populations=(), available=AVAILABLE):
    (tmp_path / "people.txt").write_text(text)
    return listed_samples([tmp_path / "people.txt"], populations, available)


@pytest.mark.parametrize(
    ("text", "populations"),
    [
        ("NA3\nNA1\nNA9\n", []),
        ("\ufeffNA3\r\n\r\nNA1 \r\nNA1", []),
        ("F1 NA3\nF1  NA1\n", []),
        ("#FID\tIID\nNA2\tNA3\nNA4\tNA1\n", []),
        ("F NA1 NA2 NA4 1 -9\nF NA3 NA2 NA4 1 -9\n", []),
        ("EUR male NA3\nAFR male NA2\nEUR female NA1\n", ["EUR"]),
        (PANEL, ["EUR"]),
        (PANEL, ["ceu", "FIN"]),
        ("sample\tpop\tsuper_pop\tgender\t\t\n" + PANEL, ["EUR"]),
        ('"sample","pop"\n"NA3","EUR"\n"NA2","AFR"\n"NA1","EUR"\n', ["EUR"]),
    ],
)
def test_each_kind_of_list_gives_the_same_people(tmp_path, text, populations):
    assert chosen(tmp_path, text, populations) == ["NA1", "NA3"]


def test_a_keep_file_serves_a_vcf_that_plink_wrote(tmp_path):
    assert chosen(tmp_path, "F a\nG a\n", available=["F_a", "F_b", "G_a"]) == ["F_a", "G_a"]


@pytest.mark.parametrize(
    ("text", "populations", "message"),
    [
        (PANEL, ["EUR", "EUT"], "population EUT"),
        (PANEL, ["GBR"], "population GBR"),
        ("HG1\nHG2\n", [], "none of the genotypes' samples"),
        ("\n", [], "empty"),
    ],
)
def test_a_list_that_selects_nobody_is_refused(tmp_path, text, populations, message):
    with pytest.raises(InputError, match=f"people.txt.*{message}"):
        chosen(tmp_path, text, populations)
