"""From reference genotypes to the stored LD of one chromosome."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from annorisk.errors import InputError
from annorisk.formats.builds import chain_builds, check_declared, check_positions
from annorisk.formats.genotypes import open_genotypes
from annorisk.formats.ld_store import write_ld
from annorisk.formats.samples import listed_samples
from annorisk.formats.text import FilePath
from annorisk.progress import with_progress
from annorisk.variants.ld import Bits, bit_planes, find_pairs, minor_allele_frequency
from annorisk.variants.ld_kernels import genotype_counts, partner_lists
from annorisk.variants.liftover import lift

FEWEST_SAMPLES = 3
# Between sites with few calls in common, r² reaches 1 by chance.
LOWEST_CALL_RATE = 0.5
UNPLACED = 0


def build_panel(
    genotypes: Sequence[FilePath],
    chrom: str,
    output: FilePath,
    *,
    build: str = "GRCh37",
    chain: pd.DataFrame | None = None,
    samples: Sequence[FilePath] = (),
    populations: Sequence[str] = (),
    r2: float = 0.8,
    window_bp: int = 1_000_000,
    min_maf: float = 0.01,
    threads: int = 1,
) -> None:
    """Write the file that `Panel` reads. `build` is the genotypes' own, and `chain` leads to the study's.

    The file has every site of the genotypes. Those whose LD is known come first, by position.
    """
    if chain is not None and (runs := chain_builds(chain)) and runs[0] != build:
        raise InputError(f"it is on {build}, but its chain runs from {runs[0]} to {runs[1]}", genotypes[0])
    sites, planes, people = _read_chromosome(genotypes, chrom, build, samples, populations)
    sites = _placed(sites, chrom, chain)
    varies = sites.pop("varies").to_numpy()
    unfit = {
        "unplaced": sites["pos"] <= UNPLACED,
        "seldom_called": sites["called"] < LOWEST_CALL_RATE * people,
        "constant": ~varies,
    }
    reason = np.select(list(unfit.values()), range(1, len(unfit) + 1))
    if reason.all():
        cause = f"on chromosome {chrom}, no variant with a position is called and varies in the chosen samples"
        raise InputError(cause, genotypes[0])
    usable = _in_order(sites[reason == 0], min_maf)
    planes = planes.take(varies.cumsum()[usable] - 1, axis=0)

    pos = sites["pos"].to_numpy()[usable]
    common = np.flatnonzero(sites["maf"].to_numpy()[usable] >= min_maf).astype(np.int32)
    first, second, values = find_pairs(pos[common], planes.take(common, axis=0), r2, window_bp, threads)
    first, second = common[first], common[second]
    offsets, proxies, values = partner_lists(pos, first, second, values)

    order = np.concatenate([usable, np.setdiff1d(sites.index, usable, assume_unique=True)])
    lists = {
        "planes": (np.arange(len(usable) + 1) * planes[0].size, planes.ravel()),
        "proxies": (offsets, proxies),
        "r2": (offsets, values),
    }
    facts = {"samples": people, "usable": len(usable), "r2": r2, "window_bp": window_bp, "min_maf": min_maf}
    facts |= {name: int((reason == number).sum()) for number, name in enumerate(unfit, 1)}
    write_ld(
        output,
        sites.drop(columns="called").take(order).reset_index(names="row"),
        lists,
        facts | {"lifted": chain is not None},
    )


def _read_chromosome(
    paths: Sequence[FilePath], chrom: str, build: str, samples: Sequence[FilePath], populations: Sequence[str]
) -> tuple[pd.DataFrame, Bits, int]:
    """The chromosome's sites in file order, bit planes of those that vary, and the number of samples."""
    tables, planes = [], []
    people: list[str] = []
    for path in paths:
        file = open_genotypes(str(path))
        check_declared({name: size for name, size in file.contig_lengths.items() if name == chrom}, build, path)
        # Bits of two files line up only if both give the same people in the same order.
        names = people or (listed_samples(samples, populations, file.samples) if samples else file.samples)
        if names != file.samples:
            if people and not set(people) <= set(file.samples) and next(file.blocks(chrom), None) is None:
                continue
            file = open_genotypes(str(path), names)
        for sites, packed in with_progress(
            file.packed_blocks(chrom), file.path.name, "sites", size=lambda block: len(block[0])
        ):
            check_positions(sites, build, path)
            bits = bit_planes(packed, len(names))
            counts = genotype_counts(bits)
            none, one, two = counts.T
            called = none + one + two
            varies = (none < called) & (one < called) & (two < called)
            maf = minor_allele_frequency(counts)
            tables.append(sites.drop(columns="chrom").assign(maf=maf, called=called, varies=varies))
            # Most sites of a worldwide panel do not vary within one population.
            planes.append(bits if varies.all() else bits[varies])
            people = names
    if not tables:
        cause = f"it has no variants on chromosome {chrom}: list those it covers under `chromosomes`"
        raise InputError(cause, ", ".join(map(str, paths)))
    if len(people) < FEWEST_SAMPLES:
        raise InputError(f"LD cannot be measured in {len(people)} samples", samples[0] if samples else paths[0])
    return pd.concat(tables, ignore_index=True), np.concatenate(planes), len(people)


def _placed(sites: pd.DataFrame, chrom: str, chain: pd.DataFrame | None) -> pd.DataFrame:
    """Sites with `pos`, `ref` and `alt` on the study's build, and the file's own where it has another."""
    if chain is None:
        return sites
    columns = ["pos", "ref", "alt"]
    lifted = lift(sites.loc[sites["pos"] > UNPLACED, columns].assign(chrom=chrom), chain)
    lifted = lifted.loc[lifted["chrom"] == chrom, columns].reindex(sites.index)
    lifted["pos"] = lifted["pos"].fillna(UNPLACED).astype(np.int64)
    return sites.rename(columns={name: f"own_{name}" for name in columns}).join(lifted)


def _in_order(sites: pd.DataFrame, min_maf: float) -> np.ndarray:
    """Rows by position, each variant once. The first at a position is the one found without alleles."""
    sites = sites.sort_values("pos", kind="stable")
    sharing = sites["pos"].duplicated(keep=False).to_numpy()
    if not sharing.any():
        return sites.index.to_numpy()
    shared = sites[sharing]
    ref, alt = (shared[name].fillna("").str.upper() for name in ("ref", "alt"))
    snv = (ref.str.len() == 1) & alt.isin(list("ACGT"))
    # In a .bim file, the same SNV may come with its alleles either way round.
    swap = snv & (ref > alt)
    ranked = shared.assign(rare=shared["maf"] < min_maf, snv=snv, ref=ref.mask(swap, alt), alt=alt.mask(swap, ref))
    ranked = ranked.sort_values(
        ["pos", "rare", "snv", "maf", "called", "ref", "alt"],
        ascending=[True, True, False, False, False, True, True],
    )
    rows, repeated = sites.index.to_numpy(copy=True), np.zeros(len(sites), bool)
    rows[sharing], repeated[sharing] = ranked.index, ranked.duplicated(["pos", "ref", "alt"])
    return rows[~repeated]
