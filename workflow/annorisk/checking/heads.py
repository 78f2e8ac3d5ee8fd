"""Each kind of input, read just far enough to show its faults. Each function says what it found."""

from collections import deque
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from annorisk.annotations.cadd import annotation_layout, cadd_features
from annorisk.annotations.gwava_tables import gwava_table_features
from annorisk.annotations.published import published_score
from annorisk.annotations.score_track import readers_in_place
from annorisk.annotations.search import Search
from annorisk.annotations.tables import table_features
from annorisk.annotations.track_indexing import track_rows
from annorisk.config.gwava import GWAVA_COLUMNS
from annorisk.config.reference import Genome
from annorisk.config.sources import Source
from annorisk.config.tracks import Track
from annorisk.errors import InputError, standing_for
from annorisk.formats.builds import check_declared
from annorisk.formats.fasta import iter_sequences
from annorisk.formats.feature_tables import gwava_layout, table_layout, table_rows
from annorisk.formats.genotypes import open_genotypes
from annorisk.formats.parquet import is_parquet
from annorisk.formats.score_files import score_layout
from annorisk.formats.table import Layout
from annorisk.formats.tar_members import read_members
from annorisk.formats.text import FilePath, head_lines
from annorisk.formats.values import integers
from annorisk.formats.variant_columns import SPELLINGS
from annorisk.formats.wiggle import iter_wiggle
from annorisk.variants.chromosomes import normalise_chromosomes
from annorisk.variants.reading import iter_variants

HEAD_LINES = 1000
HEAD_SITES = 100


def variant_list(source: Source, wanted: Collection[str], vet: Callable[[pd.DataFrame, str], object] | None) -> str:
    """`vet` refuses first rows that lack what this input is for."""
    found: set[str] = set()
    for path in source.file:
        rows = next(iter_variants(source.model_copy(update={"file": [path]}), _own_genome(source), wanted))
        if rows.empty:
            raise InputError("it has no rows", path)
        if vet:
            vet(rows, path)
        found.update(rows.columns[rows.notna().any()])
    return "variants with " + ", ".join(field for field in SPELLINGS if field in found).replace("mlog10p", "p")


def genotypes(source: Source) -> str:
    for path in source.file:
        file = open_genotypes(path)
        if source.build:
            check_declared(file.contig_lengths, source.build, path)
        file.block_sites = HEAD_SITES
        if next(file.blocks(), None) is None:
            raise InputError("it holds no variants", path)
    return f"genotypes of {len(file.samples):,} people"


def track(source: Track) -> str:
    if source.in_place:
        for scores in readers_in_place(source).values():
            scores(0, 1)
        return "scores by base"
    for path in source.file:
        if source.format == "fasta":
            next(iter_sequences(path))
        elif source.format == "wig":
            with _heads([path]) as (head,):
                deque(iter_wiggle(head), 0)
        elif source.member:
            with suppress(_Enough):
                read_members(path, source.member, lambda member: _first_member(source, member))
        else:
            _intervals(source, path)
    return "scores by base" if source.per_base else "a gene model" if source.feature else "intervals"


def cadd(source: Source) -> str:
    return _searched(source, lambda path: annotation_layout(path, source.columns), cadd_features)


def gwava(source: Source) -> str:
    return _searched(source, lambda path: gwava_layout(path, GWAVA_COLUMNS, source.columns), gwava_table_features)


def score(source: Source) -> str:
    _searched(source, lambda path: score_layout(path, source.columns), published_score)
    return "a score"


def table(source: Source) -> str:
    if not any(map(is_parquet, source.file)):
        return _searched(source, lambda path: table_layout(path, source.columns), table_features, by_index=False)
    for path in source.file:
        next(table_rows(table_layout(path, source.columns)))
    return "features"


def side_table(source: Source, read: Callable[[FilePath, dict[str, str]], object]) -> str:
    with _heads(source.file) as heads:
        for head in heads:
            read(head, source.columns)
    return "a table"


def _searched(
    source: Source,
    layout_of: Callable[[FilePath], Layout],
    features: Callable[[Search], pd.DataFrame],
    by_index: bool = True,
) -> str:
    """Look the files' own first variants up: through the index where there is one, which tries that too."""
    with _heads(source.file) as heads:
        sites = []
        for head in heads:
            rows = next(table_rows(layout_of(head))).dropna(subset=["chrom", "pos"])
            sites.append(
                pd.DataFrame({"chrom": normalise_chromosomes(rows["chrom"]), "pos": integers(rows, "pos", head)})
            )
            if rows.empty:
                raise InputError("it has no rows with a position", head)
        variants = pd.concat(sites).drop_duplicates(ignore_index=True)
        pairs = zip(source.file, heads, strict=True)
        files = [path if by_index and Path(f"{path}.tbi").exists() else head for path, head in pairs]
        search = Search(variants, source.model_copy(update={"file": files}), _own_genome(source), may_find_none=True)
        found = features(search)
        if not search.saw_a_site:
            raise InputError("its index does not lead to its first rows, so it belongs to another file", source.file[0])
        return f"{found.shape[1]:,} features"


def _intervals(source: Track, path: FilePath) -> None:
    try:
        with _heads([str(path)]) as (head,):
            deque(track_rows(source, head), 0)
    except InputError:
        # A head may hold only unplaced contigs, or no exon that passes `where`. The whole file decides.
        deque(track_rows(source, path), 0)


class _Enough(Exception):
    """Leaves the rest of an archive unread."""


def _first_member(source: Track, member: Path) -> None:
    _intervals(source, member)
    raise _Enough


@contextmanager
def _heads(paths: list[str]) -> Iterator[list[str]]:
    """Copies of the files' first lines, which messages call by the files' own names."""
    with ExitStack() as stack:
        heads = [Path(stack.enter_context(TemporaryDirectory()), "head") for _ in paths]
        for path, head in zip(paths, heads, strict=True):
            head.write_text("".join(f"{line}\n" for line in head_lines(path, HEAD_LINES)), encoding="utf-8")
            stack.enter_context(standing_for(head, path))
        yield list(map(str, heads))


def _own_genome(source: Source) -> Genome:
    """So that nothing is lifted."""
    return Genome.model_validate({"build": source.build})
