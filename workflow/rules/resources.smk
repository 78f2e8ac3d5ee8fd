# A job's memory, run time and threads, from a measure of its inputs. benchmarks/tasks/genome_scale.py checks them.

from functools import cache

MOST_THREADS = 4  # beyond that, the parts of a job that are not shared out take most of its time
PACKED, PACKING = (".gz", ".bgz", ".zip", ".zst", ".bz2", ".xz", ".bcf", ".parquet"), 4
QUICK_ALGORITHMS, SLOWER = {"elastic_net", "random_forest", "svm"}, 10


def megabytes(*paths):
    """Snakemake's own `input.size_mb` cannot be asked while it builds its report."""
    return sum(Path(path).stat().st_size for path in paths) / 1e6


def text_megabytes(*paths):
    return sum(megabytes(path) * (PACKING if path.endswith(PACKED) else 1) for path in paths)


def table_shape(path):
    """A Parquet file's millions of rows, and its columns. Its size tells little: yes/no columns shrink fiftyfold."""
    return _table_shape(str(path), Path(path).stat().st_mtime_ns)


@cache
def _table_shape(path, version):
    import pyarrow.parquet  # a dry run of a new study does without

    try:
        table = pyarrow.parquet.read_metadata(path)
    except pyarrow.ArrowInvalid:  # for the job to report, or to be made anew
        return 0, 0
    return table.num_rows / 1e6, table.num_columns


def million_rows(*paths):
    return sum(table_shape(path)[0] for path in paths)


def all_inputs(wildcards, input):
    return megabytes(*input)


def measured(measure, *names):
    """A measure of the inputs of these names, or else of all."""

    def size(wildcards, input):
        named = [input[name] for name in names] or [input]
        return measure(*(path for paths in named for path in ([paths] if isinstance(paths, str) else paths)))

    return size


def slowness(algorithms):
    return 1 if set(algorithms) <= QUICK_ALGORITHMS else SLOWER


def memory(base_mb, rate=0, most_mb=float("inf"), of=all_inputs):
    """`rate` is in MB for each unit of the measure. Memory grows with each attempt."""

    def mem_mb(wildcards, input, attempt):
        launchers_mb = 350 if workflow.non_local_exec else 0  # a submission holds up to two copies of Snakemake
        return attempt * int(launchers_mb + min(base_mb + rate * of(wildcards, input), most_mb))

    return mem_mb


def minutes(base, rate=0, of=all_inputs):
    """`rate` is for each thousand units of the measure, on one thread."""
    return lambda wildcards, input, attempt: attempt * int(base + rate * of(wildcards, input) / 1000)


def thread_for_each(units, of):
    """One thread, and another for every so many units of the measure."""

    def threads(wildcards, input):
        try:
            return min(1 + int(of(wildcards, input) / units), MOST_THREADS)
        except FileNotFoundError:  # Snakemake asks again once the inputs are there
            return 1

    return threads
