"""Which writer makes each file. The names are the real sources' own."""

from collections.abc import Callable, Iterable
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path

from annorisk.errors import InputError
from annorisk.simulate import builds, cadd_files, gwas_files, gwava_files, track_files, variant_files
from annorisk.simulate.truth import TRUTH
from annorisk.simulate.world import World
from annorisk.simulate.writing import as_text, save


def write_truth(world: World, path: Path) -> None:
    save(path, as_text(TRUTH, header=True))


def write_planted_variants(world: World, path: Path) -> None:
    sites = world.sites.assign(role=world.sites["role"].mask(world.sites["kind"] == "disease", "disease"))
    save(
        path,
        as_text(sites.loc[sites["role"] != "", ["chrom", "pos", "id", "ref", "alt", "role"]], header=True),
    )


WRITERS: dict[str, Callable[[World, Path], None]] = {
    "truth.tsv": write_truth,
    "planted_variants.tsv": write_planted_variants,
    "hg38ToHg19.over.chain.gz": partial(builds.write_chain, build="GRCh38"),
    "hg18ToHg19.over.chain.gz": partial(builds.write_chain, build="NCBI36"),
    "gwas-catalog-associations*.zip": gwas_files.write_catalogue,
    "pgc.scz.full.2012-04.txt": gwas_files.write_earlier_gwas,
    "daner_PGC_SCZ52_0513a.hq2.gz": gwas_files.write_later_gwas,
    "28570554": gwas_files.write_later_gwas,  # the same file, as figshare names it
    "ALL.chr*.genotypes.vcf.gz": variant_files.write_genotypes,
    "ALL.wgs.*.sites.vcf.gz": variant_files.write_population_sites,
    "integrated_call_samples_*.panel": variant_files.write_sample_panel,
    "snpArrayAffy6.txt.gz": partial(variant_files.write_array, number=0),
    "snpArrayIllumina1M.txt.gz": partial(variant_files.write_array, number=1),
    "snpArrayIlluminaHumanOmni1_Quad.txt.gz": partial(variant_files.write_array, number=2),
    "snp138Common.txt.gz": variant_files.write_dbsnp,
    "clinvar.vcf.gz": variant_files.write_clinvar,
    "hgmd_pro*.vcf*": variant_files.write_hgmd_vcf,
    "hgmd_public.tsv": variant_files.write_hgmd_public,
    "gencode.*.gtf.gz": track_files.write_gtf,
    "knownGene.txt.gz": track_files.write_known_genes,
    "Gencodev10_TSS_May2012.gff.gz": track_files.write_start_sites,
    "wgEncodeRegDnaseClusteredV3.bed.gz": partial(track_files.write_clusters, kind="dnase"),
    "wgEncodeRegTfbsClusteredV3.bed.gz": partial(track_files.write_clusters, kind="tfbs"),
    "wgEncodeBroadHistone*4me1*.broadPeak.gz": partial(track_files.write_peaks, mark="h3k4me1"),
    "wgEncodeBroadHistone*4me3*.broadPeak.gz": partial(track_files.write_peaks, mark="h3k4me3"),
    "wgEncodeBroadHistone*27ac*.broadPeak.gz": partial(track_files.write_peaks, mark="h3k27ac"),
    "wgRna.txt.gz": track_files.write_small_rnas,
    "GTEx_Analysis_v7_eQTL.tar.gz": track_files.write_eqtls,
    "hg19.100way.phyloP100way.bw": partial(track_files.write_conservation, score="phylop"),
    "hg19.100way.phastCons.bw": partial(track_files.write_conservation, score="phastcons"),
    "encode_megamix.bed.gz": gwava_files.write_encode_peaks,
    "all.footprints.bed.gz": partial(gwava_files.write_elements, kind="footprints"),
    "bound_motifs.bed.gz": partial(gwava_files.write_elements, kind="bound_motifs"),
    "segmentation.bed.gz": partial(gwava_files.write_elements, kind="segmentation"),
    "ucsc_cpg_islands.bed.gz": partial(gwava_files.write_elements, kind="cpg_islands"),
    "ucsc_repeats.bed.gz": partial(gwava_files.write_elements, kind="repeats"),
    "MotifFeatures.gff.gz": gwava_files.write_motifs,
    "gene_regions.bed.gz": gwava_files.write_gene_regions,
    "splice_sites.bed.gz": gwava_files.write_splice_sites,
    "het_rates.bed.gz": partial(gwava_files.write_variation, statistic="het"),
    "daf.bed.gz": partial(gwava_files.write_variation, statistic="daf"),
    "gerp_whole_genome.bed.gz": gwava_files.write_gerp,
    "hg19.fa": gwava_files.write_sequence,
    "gwava_annotated.csv.gz": gwava_files.write_gwava_table,
    "gwava_scores.bed.gz": gwava_files.write_gwava_scores,
    "whole_genome_SNVs_inclAnno.tsv.gz": cadd_files.write_cadd,
}


def write_files(world: World, paths: Iterable[str | Path]) -> None:
    """A tabix index comes with its file."""
    for path in dict.fromkeys(Path(str(path).removesuffix(".tbi")) for path in paths):
        writer = next((write for name, write in WRITERS.items() if fnmatchcase(path.name, name)), None)
        if writer is None:
            raise InputError("the simulator makes no file of this name", path)
        path.parent.mkdir(parents=True, exist_ok=True)
        writer(world, path)
