# Paths and input functions of ../downloads.smk.


import os

# Not `params`, where a reinstall in another folder would count as a change.
os.environ.update(ANNORISK_PYTHON=sys.executable, ANNORISK_WORKFLOW=str(WORKFLOW))


def download_of(wildcards):
    folder = Path(study.pathvars.resources, "downloads", wildcards.folder)
    return study.downloads[str(folder / wildcards.name)]
