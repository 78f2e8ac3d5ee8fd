"""Variants in the layouts of 1000 Genomes, UCSC's array and dbSNP tables, ClinVar and HGMD."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from annorisk.config.genome import LENGTHS
from annorisk.simulate.builds import COMPLEMENT
from annorisk.simulate.population import panel_samples
from annorisk.simulate.world import World
from annorisk.simulate.writing import as_text, save, save_indexed, ucsc_bin

# CADD's name for a consequence, then ClinVar's, dbSNP's, and the prefix of HGMD's accessions.
TERMS = pd.DataFrame(
    {
        "STOP_GAINED": ("SO:0001587|nonsense", "nonsense", "CM"),
        "NON_SYNONYMOUS": ("SO:0001583|missense_variant", "missense", "CM"),
        "SYNONYMOUS": ("SO:0001819|synonymous_variant", "coding-synon", "CS"),
        "CANONICAL_SPLICE": ("SO:0001575|splice_donor_variant", "intron,splice-5", "CS"),
        "5PRIME_UTR": ("SO:0001623|5_prime_UTR_variant", "untranslated-5", "CR"),
        "3PRIME_UTR": ("SO:0001624|3_prime_UTR_variant", "untranslated-3", "CR"),
        "INTRONIC": ("SO:0001627|intron_variant", "intron", "CS"),
        "UPSTREAM": (None, "near-gene-5", "CR"),
        "INTERGENIC": (None, "unknown", "CR"),
    },
    index=["clinvar", "dbsnp", "hgmd"],
).T
NOT_PATHOGENIC = ("Benign", "Uncertain_significance", "Conflicting_classifications_of_pathogenicity")


def _vcf(world: World, source: str, info: dict[str, str], records: pd.DataFrame) -> bytes:
    """`info` maps each INFO key to its Number and Type; `records` has `calls` where there are samples."""
    names = ["#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO"]
    lines = [
        "##fileformat=VCFv4.1",
        f"##source={source}",
        "##comment=Simulated by annorisk",
        "##reference=GRCh37",
        *(f"##contig=<ID={name},length={LENGTHS['GRCh37'][name]}>" for name in world.genome.chromosomes),
        *(f'##INFO=<ID={key},{shape},Description="{key}">' for key, shape in info.items()),
    ]
    table = records[["chrom", "pos", "id", "ref", "alt"]].assign(qual=".", filter="PASS", info=records["info"])
    if "calls" in records:
        lines.append('##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">')
        names += ["FORMAT", *panel_samples()["sample"]]
        table = table.assign(format="GT", calls=records["calls"])
    return "\n".join([*lines, "\t".join(names), ""]).encode() + as_text(table)


def _population_vcf(world: World, sites: pd.DataFrame) -> bytes:
    everyone = pd.Series(world.haplotypes[sites.index].mean(axis=1), sites.index)
    info = "AF=" + everyone.round(4).astype(str) + ";EUR_AF=" + sites["af"].round(4).astype(str) + ";VT=SNP"
    keys = {"AF": "Number=A,Type=Float", "EUR_AF": "Number=A,Type=Float", "VT": "Number=.,Type=String"}
    return _vcf(world, "1000Genomes", keys, sites.assign(id=".", info=info))


def write_population_sites(world: World, path: Path) -> None:
    save_indexed(path, _population_vcf(world, world.of_kind("common", "neighbour")), preset="vcf")


def write_genotypes(world: World, path: Path) -> None:
    """The chromosome that the file's name gives. As in release v5b, no variant has an ID."""
    sites = world.of_kind("common", "neighbour")
    sites = sites[sites["chrom"].isin(re.findall(r"\.chr(\d+)\.", path.name))]
    haplotypes = world.haplotypes[sites.index]
    calls = np.tile(np.frombuffer(b"0|0\t", np.uint8), (len(sites), haplotypes.shape[1] // 2))
    calls[:, ::2] += haplotypes
    sites = sites.assign(calls=[row[:-1].tobytes().decode() for row in calls])
    save_indexed(path, _population_vcf(world, sites), preset="vcf")


def write_sample_panel(world: World, path: Path) -> None:
    samples = panel_samples()[["sample", "pop", "super_pop"]]
    samples["gender"] = world.rng(path.name).choice(["male", "female"], len(samples))
    save(path, b"sample\tpop\tsuper_pop\tgender\t\t\n" + as_text(samples))


def write_array(world: World, path: Path, number: int) -> None:
    """Array 0 is Affymetrix's, 1 and 2 are Illumina's. Most SNPs are on two of them, and each is on one."""
    sites = world.sites[world.sites["on_array"]]
    sites = sites[(world.rng("arrays").integers(3, size=(len(sites), 2)) == number).any(axis=1)]
    reverse = world.rng(path.name).random(len(sites)) < 0.5
    observed = sites["ref"] + "/" + sites["alt"]
    table = world.bed(sites).assign(
        name=sites["id"],
        score=0,
        strand=np.where(reverse, "-", "+"),
        observed=observed.mask(reverse, observed.str.translate(COMPLEMENT)),
    )
    if number == 0:
        table = table.assign(rsId=table["name"], name="SNP_A-" + table.index.astype(str))
    else:
        probes = table.iloc[::500]
        probes = probes.assign(start=probes["start"] + 7, end=probes["end"] + 7, observed="N/A")
        probes["name"] = "cnvi" + probes.index.astype(str).str.zfill(7)
        table = pd.concat([table, probes]).sort_index(kind="stable")
    save(path, as_text(ucsc_bin(table)))


def write_dbsnp(world: World, path: Path) -> None:
    sites = world.of_kind("common")
    table = world.bed(sites).assign(
        name=sites["id"],
        score=0,
        strand="+",
        refNCBI=sites["ref"],
        refUCSC=sites["ref"],
        observed=sites["ref"] + "/" + sites["alt"],
        molType="genomic",
        kind="single",
        valid="by-frequency,by-1000genomes",
        avHet=(2 * sites["af"] * (1 - sites["af"])).round(4),
        avHetSE=0,
        func=sites["consequence"].map(TERMS["dbsnp"]),
        locType="exact",
        weight=1,
        exceptions="",
        submitterCount=1,
        submitters="1000GENOMES,",
        alleleFreqCount=0,
        alleles="",
        alleleNs="",
        alleleFreqs="",
        bitfields="maf-5-some-pop",
    )
    save(path, as_text(ucsc_bin(table)))


def _disease_records(world: World) -> pd.DataFrame:
    """The disease variants, and a few population variants that are listed but not called harmful."""
    records = pd.concat([world.of_kind("disease"), world.of_kind("neighbour").iloc[::15]]).sort_index()
    accession = records["consequence"].map(TERMS["hgmd"]) + records.index.astype(str).str.zfill(7)
    return records.assign(harmful=records["kind"] == "disease", accession=accession)


def write_clinvar(world: World, path: Path) -> None:
    records = _disease_records(world)
    significance = np.where(records["harmful"], "Pathogenic", np.resize(NOT_PATHOGENIC, len(records)))
    consequence = (";MC=" + records["consequence"].map(TERMS["clinvar"])).fillna("")
    info = (
        "CLNREVSTAT=criteria_provided,_single_submitter;CLNSIG="
        + pd.Series(significance, records.index)
        + ";CLNVC=single_nucleotide_variant"
        + consequence
        + ";RS="
        + records["id"].str.removeprefix("rs")
    )
    keys = dict.fromkeys(["CLNREVSTAT", "CLNSIG", "CLNVC", "MC", "RS"], "Number=.,Type=String")
    save_indexed(path, _vcf(world, "ClinVar", keys, records.assign(id=records.index, info=info)), preset="vcf")


def write_hgmd_vcf(world: World, path: Path) -> None:
    records = _disease_records(world)
    info = "CLASS=" + records["harmful"].map({True: "DM", False: "DP"}) + ';MUT=ALT;PHEN="Simulated_disease"'
    keys = dict.fromkeys(["CLASS", "MUT", "PHEN"], "Number=1,Type=String")
    save(path, _vcf(world, "HGMD_PRO", keys, records.assign(id=records["accession"], info=info)))


def write_hgmd_public(world: World, path: Path) -> None:
    """As Ensembl's BioMart exports it, with the alleles withheld."""
    records = _disease_records(world).query("harmful")
    table = {
        "Variant name": records["accession"],
        "Variant source": "HGMD-PUBLIC",
        "Chromosome/scaffold name": records["chrom"],
        "Chromosome/scaffold position start (bp)": records["pos"],
        "Chromosome/scaffold position end (bp)": records["pos"],
        "Variant alleles": "HGMD_MUTATION",
    }
    save(path, as_text(pd.DataFrame(table), header=True))
