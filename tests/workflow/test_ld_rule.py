import pandas as pd

from annorisk.variants.panel import Panel
from support import ROOT, planned_jobs, run_workflow

SNAKEFILE = f"""
include: "{ROOT / "workflow" / "Snakefile"}"

rule default:
    default_target: True
    input: list(PANEL.values())
"""
VCF = """\
#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT a b c d
chr{0} 100 . A G . . . GT 0/0 0/1 1/1 0/0
chr{0} 200 . C T . . . GT 0/0 0/1 1/1 1/1
""".replace(" ", "\t")
CHAIN = "chain 1 chr{0} 9000 + 0 500 chr{0} 9000 + 10 510 1\n500\n\n"


def test_a_chromosome_is_built_once_from_its_own_inputs(tmp_path):
    (tmp_path / "Snakefile").write_text(SNAKEFILE)
    (tmp_path / "people").write_text("a EUR\nb EUR\nc EUR\nd AFR\n")
    (tmp_path / "chain").write_text(CHAIN.format(21) + CHAIN.format(22))
    for chrom in (21, 22):
        (tmp_path / f"{chrom}.vcf").write_text(VCF.format(chrom))
    config = {
        "chromosomes": [22],
        "chains": {"GRCh38": "chain"},
        "reference": {
            "genotypes": {"file": "{chrom}.vcf", "build": "GRCh38"},
            "samples": "people",
            "populations": ["EUR"],
        },
    }
    run_workflow(tmp_path, config, root=tmp_path)
    (built,) = tmp_path.glob("resources/ld/*/22.arrow")
    proxies = Panel({"22": built}).proxies(pd.DataFrame({"chrom": ["22"], "pos": [110]}))
    assert proxies.to_numpy().tolist() == [[0, "22", 210, 1]]

    another_study = config | {"chromosomes": [21, 22], "seed": 5, "ld": {"signal_r2": 0.2}}
    assert planned_jobs(tmp_path, another_study, root=tmp_path) == {"compute_ld": 1}
    assert planned_jobs(tmp_path, config | {"ld": {"r2": 0.5}}, root=tmp_path) == {"compute_ld": 1}
