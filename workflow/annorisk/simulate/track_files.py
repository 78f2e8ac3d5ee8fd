"""The sources of the `gagliano` set, in the layouts of UCSC, ENCODE, GENCODE and GTEx."""

import io
import tarfile
from pathlib import Path

import numpy as np
import pandas as pd

from annorisk.config.genome import LENGTHS
from annorisk.simulate.genome import EXONS_A_GENE
from annorisk.simulate.world import World
from annorisk.simulate.writing import as_text, compress, save, ucsc_bin, write_bigwig

TISSUES = {"Liver": "gtex_eqtl", "Whole_Blood": "gtex_eqtl", "Brain_Cortex": "brain_eqtl"}


def as_gff(bed: pd.DataFrame, source: str, feature: str | pd.Series, attributes: str | pd.Series) -> bytes:
    table = {
        "chrom": bed["chrom"],
        "source": source,
        "feature": feature,
        "start": bed["start"] + 1,
        "end": bed["end"],
        "score": ".",
        "strand": bed.get("strand", "+"),
        "frame": ".",
        "attributes": attributes,
    }
    return as_text(pd.DataFrame(table, bed.index))


def write_gtf(world: World, path: Path) -> None:
    genes, parts = world.genome.genes, world.elements["gene_parts"]
    spans = genes[["start", "end", "strand"]].assign(gene=genes.index)
    parts = parts.assign(label=parts["label"].map({"EXON": "exon", "CDS": "CDS"})).dropna()
    rows = pd.concat([spans.assign(label="gene"), spans.assign(label="transcript"), parts], ignore_index=True)
    bed = world.genome.bed(rows)
    name = bed["gene"].map(genes["name"])
    attributes = ('gene_id "' + name + '"; transcript_id "' + name + '.1"; gene_type "protein_coding"; gene_name "') + (
        name + '";'
    )
    save(path, b"##description: simulated genes\n" + as_gff(bed, "HAVANA", bed["label"], attributes))


def write_known_genes(world: World, path: Path) -> None:
    genes = world.genome.bed(world.genome.genes)
    exons = world.genome.bed(world.genome.exons)
    exon_lists = {
        f"exon_{edge}s": (exons[edge].astype(str) + ",").groupby(exons["gene"]).sum() for edge in ("start", "end")
    }
    coding = {edge: genes[edge] % world.genome.length for edge in ("cds_start", "cds_end")}
    table = genes[["name", "chrom", "strand", "start", "end"]].assign(
        **coding, exon_count=EXONS_A_GENE, **exon_lists, protein="", alignment=genes["name"]
    )
    save(path, as_text(table))


def write_start_sites(world: World, path: Path) -> None:
    genes = world.genome.genes
    bed = world.genome.bed(genes.assign(start=genes["tss"], end=genes["tss"] + 1))
    save(path, as_gff(bed, "Gencode", "CapSite", "gene_id " + bed["name"] + " confidence not_low"))


def write_clusters(world: World, path: Path, kind: str) -> None:
    """ENCODE's clusters of DNase sites, or of a factor's binding sites."""
    bed = world.genome.bed(world.elements[kind])
    score = world.rng(path.name).integers(100, 1001, len(bed)).astype(str)
    table = bed[["chrom", "start", "end"]].assign(
        name=bed.get("label", 1), score=score, count=1, sources="7,", scores=np.char.add(score, ",")
    )
    save(path, as_text(table))


def write_peaks(world: World, path: Path, mark: str) -> None:
    """One cell line's broad peaks, which are most but not all of the mark's."""
    rng = world.rng(path.name)
    bed = world.genome.bed(world.elements[mark].sample(frac=0.85, random_state=rng))
    signal = rng.gamma(4, 2, len(bed)).round(3)
    save(path, as_text(bed.assign(name=".", score=500, strand=".", signal=signal, p=15.1, q=-1)))


def write_small_rnas(world: World, path: Path) -> None:
    bed = world.genome.bed(world.elements["mirna"])
    kind = np.resize(["miRNA", "miRNA", "CDBox"], len(bed))
    name = "sim-" + bed.index.astype(str)
    table = bed.assign(name=name, score=0, strand="+", thick_start=0, thick_end=0, type=kind)
    save(path, as_text(ucsc_bin(table)))


def write_eqtls(world: World, path: Path) -> None:
    """GTEx v7's archive. Its `egenes` files list variants that are no eQTLs."""

    def pairs(sites: pd.DataFrame) -> bytes:
        variant = sites["chrom"].str.cat([sites["pos"].astype(str), sites["ref"], sites["alt"]], sep="_")
        table = pd.DataFrame({"variant_id": variant + "_b37", "gene_id": "SIM1"})
        table = table.assign(tss_distance=sites["tss_distance"], pval_nominal=1e-7, slope=0.4)
        return compress(as_text(table, header=True))

    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for tissue, column in TISSUES.items():
            contents = {
                "egenes": world.of_kind("common").iloc[::50],
                "signif_variant_gene_pairs": world.sites[world.sites[column]],
            }
            for name, sites in contents.items():
                data = pairs(sites)
                member = tarfile.TarInfo(f"GTEx_Analysis_v7_eQTL/{tissue}.v7.{name}.txt.gz")
                member.size = len(data)
                archive.addfile(member, io.BytesIO(data))
    save(path, packed.getvalue())


def write_conservation(world: World, path: Path, score: str) -> None:
    """A bigWig that scores up to 100 bases on each side of a variant, and leaves the rest unscored."""
    at = world.sites["at"].to_numpy()
    halfway = (at[:-1] + at[1:] + 1) // 2
    steps = {
        "start": np.maximum(at - 100, np.r_[0, halfway]),
        "end": np.minimum(at + 101, np.r_[halfway, world.genome.size]),
        "value": world.sites[score],
    }
    bed = world.genome.bed(pd.DataFrame(steps)).sort_values("chrom", kind="stable")
    sizes = {f"chr{name}": LENGTHS["GRCh37"][name] for name in world.genome.chromosomes}
    write_bigwig(bed, dict(sorted(sizes.items())), path)
