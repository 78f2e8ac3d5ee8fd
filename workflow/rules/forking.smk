# On a workstation, jobs of one thread are forked from a process that has done their imports.

import os

from snakemake.script import PythonScript

from annorisk.runs.forking import ForkServer


def is_plain(script):
    """Whether the job is one of ours, and Snakemake would only start its own Python for it."""
    extras = (script.conda_env, script.container_img, script.env_modules, script.shadow_dir, script.bench_record)
    is_ours = script.is_local and Path(script.local_path).resolve().parent == WORKFLOW / "scripts"
    return is_ours and script.threads == 1 and all(extra is None for extra in extras)


def fork_jobs():
    if sys.platform != "linux" or os.environ.get("ANNORISK_NO_FORK"):
        return
    server, start_afresh = ForkServer(), PythonScript.execute_script

    def execute_script(script, fname, edit=False):
        if is_plain(script) and server.is_alive:
            server.run(fname, str(script.local_path), script.resources.get("tmpdir"))
        else:
            start_afresh(script, fname, edit)

    # Snakemake has no hook for this.
    PythonScript.execute_script = execute_script
