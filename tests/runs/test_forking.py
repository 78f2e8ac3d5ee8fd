import json
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from annorisk.runs.forking import ForkServer
from support import run_workflow
from tiny_study import write_tiny_study

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="jobs are forked on Linux alone")


@pytest.fixture
def server():
    server = ForkServer()
    yield server
    server.close()


def script(folder, name, work, imports=""):
    path = folder / f"{name}.py"
    start = f"import json, os, sys, time\nfrom pathlib import Path\nsys.path.append({str(folder)!r})\n{imports}\n"
    path.write_text(f"{start}here = Path({str(folder)!r})\nif __name__ == '__main__':\n    {work}\n")
    return str(path), name


def test_imports_are_done_once_and_no_job_sees_what_another_changed(server, tmp_path):
    (tmp_path / "slow.py").write_text("seen = []\nwith open(__file__ + '.log', 'a') as log: log.write('x')")
    for name in "abc":
        work = f"slow.seen.append('{name}'); (here / '{name}').write_text(json.dumps(slow.seen))"
        server.run(*script(tmp_path, name, work, "import slow"))
    assert [json.loads((tmp_path / name).read_text()) for name in "abc"] == [["a"], ["b"], ["c"]]
    assert (tmp_path / "slow.py.log").read_text() == "x"


@pytest.mark.parametrize(
    ("work", "imports", "status"),
    [
        ("sys.exit(3)", "", 3),
        ("1 / 0", "", 1),
        ("pass", "import no_such_module", 1),
        ("os.kill(os.getpid(), 9)", "", -signal.SIGKILL),
        ("os.kill(os.getppid(), 9)", "", -signal.SIGKILL),
    ],
)
def test_a_failed_or_killed_job_fails_and_the_next_one_runs(server, tmp_path, work, imports, status):
    with pytest.raises(subprocess.CalledProcessError) as failure:
        server.run(*script(tmp_path, "bad", work, imports))
    assert failure.value.returncode == status
    server.run(*script(tmp_path, "good", "(here / 'done').touch()"))
    assert (tmp_path / "done").exists()


def test_jobs_run_side_by_side_and_each_gets_its_own_ending(server, tmp_path):
    def status(number):
        # Each waits until all have started.
        started = "len(list(here.glob('*.started')))"
        wait = f"[time.sleep(0.01) for _ in range(6000) if {started} < 6]"
        work = f"(here / '{number}.started').touch(); {wait}; sys.exit({10 * number} + {started})"
        with pytest.raises(subprocess.CalledProcessError) as failure:
            server.run(*script(tmp_path, f"job{number}", work))
        return failure.value.returncode

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(status, range(6))) == [6, 16, 26, 36, 46, 56]


def test_a_job_has_its_temporary_folder_and_is_forked_from_a_single_thread(server, tmp_path):
    imports = "import tempfile, pandas, scipy.linalg, sklearn.base, annorisk.compiling\ntempfile.gettempdir()"
    threads = "len(os.listdir(f'/proc/{server}/task'))"
    work = (
        "import psutil; server = psutil.Process().parent().ppid(); "
        f"(here / 'facts').write_text(json.dumps([tempfile.gettempdir(), {threads}]))"
    )
    server.run(*script(tmp_path, "job", work, imports), str(tmp_path))
    assert json.loads((tmp_path / "facts").read_text()) == [str(tmp_path), 1]


def test_an_interrupt_lets_a_job_tidy_up(server, tmp_path):
    work = "try: os.kill(os.getpid(), 2); time.sleep(60)\n    except KeyboardInterrupt: (here / 'tidied').touch()"
    if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:  # as in a shell's background job
        work = "os.kill(os.getpid(), 2); (here / 'tidied').touch()"
    server.run(*script(tmp_path, "job", work))
    assert (tmp_path / "tidied").exists()


def test_an_interrupt_during_the_imports_stops_the_job(tmp_path):
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    server = ForkServer()
    signal.signal(signal.SIGINT, before)
    imports = "if __name__ != '__main__': os.kill(os.getpid(), 2)"
    with pytest.raises(subprocess.CalledProcessError):
        server.run(*script(tmp_path, "job", "(here / 'done').touch()", imports))
    server.close()
    assert not (tmp_path / "done").exists()


def test_a_server_that_dies_fails_its_job_and_says_that_it_is_gone(server, tmp_path):
    with pytest.raises(subprocess.CalledProcessError):
        server.run(*script(tmp_path, "job", "pass", f"os.kill(os.getpid(), {int(signal.SIGKILL)})"))
    server.close()
    assert not server.is_alive


def test_forked_jobs_give_the_tables_of_jobs_that_start_afresh(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("import sys\nopen('starts', 'a').write(f'{sys.orig_argv}\\n')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    tables, starts = {}, {}
    for way, no_fork in (("forked", ""), ("afresh", "1")):
        (folder := tmp_path / way).mkdir()
        monkeypatch.setenv("ANNORISK_NO_FORK", no_fork)
        run_workflow(folder, write_tiny_study(folder) | {"score": {}})
        tables[way] = {path.name: path.read_text() for path in folder.glob("results/tables/*.tsv")}
        starts[way] = (folder / "starts").read_text().count(".snakemake/scripts")
    assert "auc.tsv" in tables["forked"]
    assert tables["forked"] == tables["afresh"]
    assert starts["forked"] == 0 < starts["afresh"]
