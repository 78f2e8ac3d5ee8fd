# Paths and input functions of ../downloads.smk.


def download_of(wildcards):
    folder = Path(study.pathvars.resources, "downloads", wildcards.folder)
    return study.downloads[str(folder / wildcards.name)]
