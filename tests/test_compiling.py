import os
import subprocess
import sys

from support import ROOT

PROGRAM = """
from annorisk.compiling import kernel

@kernel()
def double(x):
    return 2 * x

print(double(21), sum(double.stats.cache_hits.values()))
"""


def test_each_kind_of_processor_compiles_once_into_files_of_its_own(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)

    def run(**variables):
        variables |= {"PYTHONPATH": str(ROOT / "workflow"), "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        command = [sys.executable, tmp_path / "program.py"]
        return subprocess.check_output(command, env=os.environ | variables, text=True).split()

    assert [run(), run(NUMBA_CPU_NAME="generic"), run()] == [["42", "0"], ["42", "0"], ["42", "1"]]
    assert len(list(tmp_path.rglob("*.nbi"))) == 2
