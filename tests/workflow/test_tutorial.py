"""The tutorial's own commands, with simulated files served locally in place of the downloads."""

import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import yaml

from annorisk.simulate.files import write_files
from annorisk.simulate.world import simulate
from loopback import Loopback
from support import ROOT

CHROMOSOMES = ("19", "20", "21", "22")


def test_the_tutorial_ends_in_a_ranked_table(tmp_path):
    install, run, rank = re.search(r"```sh\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL)[
        1
    ].splitlines()
    assert f"\n{install.removeprefix('make ')}:" in (ROOT / "Makefile").read_text()
    world, served = simulate(1, CHROMOSOMES, 8_000_000), tmp_path / "served"
    write_files(world, [gwas := tmp_path / "daner_PGC_SCZ52_0513a.hq2.gz"])
    gwas.rename(tmp_path / "my_gwas.tsv.gz")
    (tmp_path / ".venv").symlink_to(Path(sys.executable).parents[1])
    (tmp_path / "config").mkdir()

    with Loopback(served) as server:
        text = (ROOT / "config/rank.yaml").read_text().replace("https://", f"{server.url}/")
        urls = set(re.findall(r"http://[^\s,]+", text))
        write_files(world, [served / urlsplit(url).path.lstrip("/") for url in urls])
        (tmp_path / "config/rank.yaml").write_text(
            yaml.safe_dump(yaml.safe_load(text) | {"chromosomes": list(CHROMOSOMES)})
        )
        ran = subprocess.run(
            f"{run} --snakefile '{ROOT}/Snakefile'", shell=True, cwd=tmp_path, capture_output=True, text=True
        )
    assert ran.returncode == 0, ran.stderr[-4000:]

    rows = [
        line.split("\t") for line in subprocess.check_output(rank, shell=True, cwd=tmp_path, text=True).splitlines()
    ]
    scores = [float(row[3]) for row in rows]
    assert len(rows) == 20
    assert scores == sorted(scores, reverse=True)
    assert all(float(row[4]) > 95 and re.search("(dnase|tfbs):up", row[5]) for row in rows)
