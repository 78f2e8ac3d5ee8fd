"""Association results: the GWAS Catalog, and an earlier and a later scan of one disease."""

import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import ndtr

from annorisk.simulate.builds import on_build
from annorisk.simulate.population import european_haplotypes
from annorisk.simulate.world import World
from annorisk.simulate.writing import as_text, save

CATALOGUE_HEADER = (
    "DATE ADDED TO CATALOG|PUBMEDID|FIRST AUTHOR|DATE|JOURNAL|LINK|STUDY|DISEASE/TRAIT|INITIAL SAMPLE SIZE|"
    "REPLICATION SAMPLE SIZE|REGION|CHR_ID|CHR_POS|REPORTED GENE(S)|MAPPED_GENE|UPSTREAM_GENE_ID|"
    "DOWNSTREAM_GENE_ID|SNP_GENE_IDS|UPSTREAM_GENE_DISTANCE|DOWNSTREAM_GENE_DISTANCE|"
    "STRONGEST SNP-RISK ALLELE|SNPS|MERGED|SNP_ID_CURRENT|CONTEXT|INTERGENIC|RISK ALLELE FREQUENCY|P-VALUE|"
    "PVALUE_MLOG|P-VALUE (TEXT)|OR or BETA|95% CI (TEXT)|PLATFORM [SNPS PASSING QC]|CNV|MAPPED_TRAIT|"
    "MAPPED_TRAIT_URI|STUDY ACCESSION|GENOTYPING TECHNOLOGY"
)
LATER_STUDY = {"pubmed": 25056061, "added": "2014-10-24"}  # PGC2's PubMed ID, which configs exclude
SUGGESTIVE_Z = (4.9, 5.44)  # 5e-8 < p < 1e-6
LATER_Z = {"true_lead": 7.0, "false_lead": 1.5}


def _z_scores(world: World, study: str, lead_z: pd.Series) -> pd.Series:
    """Noise for every common SNP, correlated as its genotypes are, given the z of each block's lead."""
    snps = world.of_kind("common")
    genotypes = world.haplotypes[snps.index][:, european_haplotypes()].astype(np.float64)
    genotypes -= genotypes.mean(axis=1, keepdims=True)
    genotypes /= np.linalg.norm(genotypes, axis=1, keepdims=True)
    # A trait of its own for each block keeps the blocks' noise independent, as it is in a large sample.
    block = snps["block"].to_numpy(int)
    traits = world.rng(study).standard_normal((block.max() + 1, genotypes.shape[1]))
    z = np.einsum("ij,ij->i", genotypes, traits[block])

    leads = snps.index.get_indexer(lead_z.index)
    which = pd.Index(block[leads]).get_indexer(block)
    linked, which = np.flatnonzero(which >= 0), which[which >= 0]
    r = np.einsum("ij,ij->i", genotypes[linked], genotypes[leads[which]])
    z[linked] += r * (lead_z.to_numpy() - z[leads])[which]
    return pd.Series(z, snps.index)


def earlier_z(world: World) -> pd.Series:
    """The leads are nearly significant, causal or not. A few of the Catalog's signals are significant."""
    rng = world.rng("earlier leads")
    roles = world.sites["role"]
    suggestive, found = roles.index[roles.isin(list(LATER_Z))], roles.index[roles == "signal"][::25]
    lead_z = pd.concat(
        [
            pd.Series(rng.uniform(*SUGGESTIVE_Z, len(suggestive)), suggestive),
            pd.Series(rng.uniform(6, 8, len(found)), found),
        ]
    )
    z = _z_scores(world, "earlier", lead_z)
    # Reflect any SNP that outdoes its lead, which would lift the clump out of the window.
    block = world.sites["block"]
    ceiling = block[z.index].map(lead_z.set_axis(block[lead_z.index]))
    return z.mask(z.abs() > ceiling, np.sign(z) * (2 * ceiling - z.abs()))


def later_z(world: World) -> pd.Series:
    expected = world.sites["role"].map(LATER_Z).dropna()
    found = world.sites.index[world.sites["role"] == "signal"][::25]
    expected = pd.concat([expected, pd.Series(11.0, found)])
    return _z_scores(world, "later", expected + world.rng("later leads").normal(0, 1.2, len(expected)))


def _statistics(sites: pd.DataFrame, z: pd.Series, people: int) -> pd.DataFrame:
    z = z[sites.index]
    error = np.sqrt(2 / (people * sites["af"] * (1 - sites["af"])))
    return sites.assign(
        odds_ratio=np.exp(z * error).round(4),
        error=error.round(4),
        p=[f"{p:.4g}" for p in 2 * ndtr(-z.abs())],
        info=0.98,
        ngt=0,
        af=sites["af"].round(3),
    )


def write_earlier_gwas(world: World, path: Path) -> None:
    """PGC1's layout: array SNPs on hg18, with spaces in the header and tabs below it."""
    sites = on_build(world.sites[world.sites["on_array"]], "NCBI36")
    columns = ["id", "chrom", "pos", "alt", "ref", "odds_ratio", "error", "p", "info", "ngt", "af"]
    table = _statistics(sites, earlier_z(world), 21_856)[columns]
    table["af"] = table["af"].mask(table.index % 40 == 0)
    save(path, b"snpid hg18chr bp a1 a2 or se pval info ngt CEUaf\n" + as_text(table, missing="."))


def write_later_gwas(world: World, path: Path) -> None:
    """PGC2's daner layout."""
    columns = ["chrom", "id", "pos", "alt", "ref", "af", "af", "info", "odds_ratio", "error", "p", "ngt"]
    header = "CHR SNP BP A1 A2 FRQ_A_35476 FRQ_U_46839 INFO OR SE P ngt"
    table = _statistics(world.of_kind("common"), later_z(world), 82_315)[columns]
    save(path, as_text(table.set_axis(header.split(), axis=1), header=True))


def _listings(world: World) -> pd.DataFrame:
    """A row for each time that a study reports a SNP: its site, `mlog10p`, `pubmed` and `added`."""
    rng = world.rng("catalogue")
    snps = world.sites[world.sites["on_array"]]
    signals = snps[snps["role"] == "signal"]
    signals = signals.assign(mlog10p=9 + rng.exponential(6, len(signals)))
    signals.loc[signals.index[0], "mlog10p"] = 400.5  # too small a p for a float

    # Other studies find the same signal, a little less strongly, under the same SNP or a proxy.
    again = snps.join(signals.set_index("branch")["mlog10p"], on="branch", how="inner")
    again = again.sample(frac=0.6, random_state=rng)
    again["mlog10p"] = rng.uniform(7.4, again["mlog10p"])
    quiet = snps[~snps["block"].isin(snps.loc[snps["role"] != "", "block"])]
    weak = quiet.sample(len(signals) // 2, random_state=rng)
    weak = weak.assign(mlog10p=rng.uniform(5, 7.2, len(weak)))

    listed = pd.concat([signals, again, weak])
    study = rng.integers(60, size=len(listed))
    added = (pd.Timestamp("2008-06-01") + pd.to_timedelta(study * 35, "D")).strftime("%Y-%m-%d")
    listed = listed.assign(pubmed=99_000_000 + study, added=added)

    leads = snps[snps["role"].isin(list(LATER_Z))]
    later = leads.assign(mlog10p=-np.log10(2 * ndtr(-later_z(world)[leads.index].abs())), **LATER_STUDY)
    return pd.concat([listed, later[later["mlog10p"] > 7.31]]).sort_values("added", kind="stable")


def write_catalogue(world: World, path: Path) -> None:
    """The EBI's current release: GRCh38, 38 columns, zipped."""
    rows = on_build(_listings(world), "GRCh38").reset_index(drop=True)
    exponent = np.ceil(rows["mlog10p"])
    mantissa = np.floor(10 ** (exponent - rows["mlog10p"]))
    trait = "Simulated trait " + (rows["pubmed"] % 100).astype(str)
    table = pd.DataFrame(
        {
            "DATE ADDED TO CATALOG": rows["added"],
            "PUBMEDID": rows["pubmed"],
            "FIRST AUTHOR": "Simulated",
            "DATE": rows["added"],
            "STUDY": 'A simulated scan of "' + trait + '"',
            "DISEASE/TRAIT": trait,
            "CHR_ID": rows["chrom"],
            "CHR_POS": rows["pos"].astype(str),
            "STRONGEST SNP-RISK ALLELE": rows["id"] + "-" + rows["alt"].mask(rows.index % 4 == 0, "?"),
            "SNPS": rows["id"],
            "MERGED": 0,
            "SNP_ID_CURRENT": rows["id"].str.removeprefix("rs"),
            "RISK ALLELE FREQUENCY": rows["af"].round(2),
            "P-VALUE": mantissa.astype(int).astype(str) + "E-" + exponent.astype(int).astype(str),
            "PVALUE_MLOG": exponent - np.log10(mantissa),
            "CNV": "N",
            "GENOTYPING TECHNOLOGY": "Genome-wide genotyping array",
        }
    )
    table = pd.concat([table, _awkward_rows(table[(rows["role"] == "signal") & (rows["mlog10p"] > 8)])])
    text = as_text(table.reindex(columns=CATALOGUE_HEADER.split("|")), header=True)
    with zipfile.ZipFile(path, "w") as archive:
        member = zipfile.ZipInfo("gwas-catalog-download-associations-alt-full.tsv")
        archive.writestr(member, text, zipfile.ZIP_DEFLATED)


def _awkward_rows(rows: pd.DataFrame) -> pd.DataFrame:
    """Haplotypes, interactions and rows without a position, all made of SNPs that are listed anyway."""
    first, second = rows.iloc[:4].reset_index(drop=True), rows.iloc[4:8].reset_index(drop=True)
    several = ["CHR_ID", "CHR_POS", "STRONGEST SNP-RISK ALLELE", "SNPS"]
    joined = [
        first.assign(**{name: first[name] + joiner + second[name] for name in several}, SNP_ID_CURRENT="")
        for joiner in (";", " x ")
    ]
    return pd.concat([*joined, second.assign(CHR_ID="", CHR_POS="")])
