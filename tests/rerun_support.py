"""A small study with a panel and two classifiers, and ways to see what a run did to it."""

import gzip
import re
from collections import Counter

import numpy as np
import pandas as pd
import pysam

from tiny_study import write_tiny_study

CHROMOSOMES = [1, 2, 3]
PEOPLE = 40


def write_study(inputs):
    """Writes the inputs, and returns a config that names them from any folder."""
    inputs.mkdir()
    write_tiny_study(inputs)
    for name, separator in (("pool.tsv", "\t"), ("catalog.tsv", "\t"), ("gwas.csv", ",")):
        rows = pd.read_csv(inputs / name, sep=separator, dtype=str)
        rows[rows.iloc[:, 0].astype(int).isin(CHROMOSOMES)].to_csv(inputs / name, sep=separator, index=False)
    pool, rng = pd.read_table(inputs / "pool.tsv"), np.random.default_rng(1)
    # The second classifier's hits favour both tracks, so that a change to either reaches its models.
    places = "chr" + pool["chrom"].astype(str) + ":" + pool["pos"].astype(str)
    tracks = (pd.read_table(inputs / f"{name}.bed", header=None, dtype=str) for name in ("planted", "noise"))
    others = pool.sample(120, weights=1 + 6 * sum(places.isin(bed[0] + ":" + bed[2]) for bed in tracks), random_state=2)
    others.to_csv(inputs / "others.tsv", sep="\t", index=False)
    pool.drop(others.index).to_csv(inputs / "pool.tsv", sep="\t", index=False)

    # Sites come in pairs with the same genotypes. The file has no index, and must not be given one.
    calls = np.repeat(rng.choice(["0/0", "0/1", "1/1"], (len(pool) // 2, PEOPLE)), 2, axis=0)
    sites = pool[["chrom", "pos", "rsid"]].set_axis(["#CHROM", "POS", "ID"], axis=1)
    sites = sites.assign(REF="A", ALT="G", QUAL=".", FILTER=".", INFO=".", FORMAT="GT")
    with pysam.BGZFile(str(inputs / "panel.vcf.gz"), "wb") as panel:
        text = sites.join(pd.DataFrame(calls).add_prefix("person")).to_csv(sep="\t", index=False)
        panel.write(f"##fileformat=VCFv4.2\n{text}".encode())
    return {
        "chromosomes": CHROMOSOMES,
        "reference": {"genotypes": f"{inputs}/panel.vcf.gz"},
        "classifiers": {
            "gwas_catalogue": {"hits": f"{inputs}/catalog.tsv", "controls": f"{inputs}/pool.tsv"},
            "other": {"hits": f"{inputs}/others.tsv", "controls": f"{inputs}/pool.tsv"},
        },
        "annotations": {"mine": {"tracks": {"planted": f"{inputs}/planted.bed", "noise": f"{inputs}/noise.bed"}}},
        "models": ["elastic_net"],
        "protocols": ["held_out"],
    }


def jobs_in(output):
    """How often each rule ran. A job of one classifier counts as `rule classifier`."""
    jobs = Counter()
    for rule, lines in re.findall(r"^(?:local)?rule (\w+):\n((?: +.*\n)*)", output, re.MULTILINE):
        classifier = re.search(r"wildcards: .*(?:classifier=|subject=classifiers/)(\w+)", lines)
        jobs[f"{rule} {classifier[1]}" if classifier else rule] += rule != "default"
    return +jobs


def tables_in(results):
    """The text of every table that a user would take for current, and the name of every other such file."""
    bookkeeping = ("logs", "history", "outdated", ".run", "report.previous.html")
    files = (path.relative_to(results) for path in results.rglob("*") if path.is_file())
    return {str(file): _text(results / file) for file in files if file.parts[0] not in bookkeeping}


def _text(file):
    if file.name.endswith(".tsv.gz"):
        return gzip.decompress(file.read_bytes()).decode()
    return file.read_text() if file.suffix == ".tsv" and file.name != "runtimes.tsv" else None


def state_of(folder):
    """A folder's own date changes with any file that comes and goes in it."""
    return {path: (path.stat().st_size, path.stat().st_mtime_ns) for path in [folder, *folder.iterdir()]}
