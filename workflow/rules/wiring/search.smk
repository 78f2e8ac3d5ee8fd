# What the rules that search a source for a study's variants share.


def searched_files(source):
    return files_of(source, chains_for(source))


def search_settings(source):
    """The arguments of a `Search`, after the variants."""
    return {"source": plain(source), "genome": genome_for(source), "cache": f"{study.pathvars.resources}/tabix"}


def search_memory(base_mb, per_variants_mb):
    """Memory follows the variants, not the source, which may be hundreds of gigabytes."""
    return lambda wildcards, input, attempt: attempt * int(base_mb + per_variants_mb * megabytes(input.variants))


def streamed_mb(files):
    return megabytes(*(file for file in files if not Path(f"{file}.tbi").exists()))


def search_minutes(sources):
    """A server takes far longer to answer than a disk, and a file without an index is read whole."""

    def estimate(wildcards, input, attempt):
        per_mb = 600 if sources[wildcards.annotations].remote else 5
        return attempt * int(5 + per_mb * megabytes(input.variants) + streamed_mb(input.files) / 100)

    return estimate
