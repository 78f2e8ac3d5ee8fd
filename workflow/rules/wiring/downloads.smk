# Paths and input functions of ../downloads.smk.


import os

# Not `params`, where a reinstall in another folder would count as a change.
os.environ.update(ANNORISK_PYTHON=sys.executable, ANNORISK_PATH=os.pathsep.join(sys.path))


def download_of(wildcards):
    folder = Path(study.pathvars.resources, "downloads", wildcards.folder)
    return study.downloads[str(folder / wildcards.name)]
