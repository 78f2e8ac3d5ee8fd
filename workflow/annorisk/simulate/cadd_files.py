"""CADD v1.0's whole-genome file, cut down to the sites that hold a variant."""

from pathlib import Path

import numpy as np
import pandas as pd

from annorisk.simulate.genome import BASES, depth
from annorisk.simulate.world import World
from annorisk.simulate.writing import as_text, save_indexed

HEADER = """
    #Chrom Pos Ref Anc Alt Type Length isTv isDerived AnnoType Consequence ConsScore ConsDetail GC CpG
    mapAbility20bp mapAbility35bp scoreSegDup priPhCons mamPhCons verPhCons priPhyloP mamPhyloP verPhyloP
    GerpN GerpS GerpRS GerpRSpval bStatistic EncExp EncH3K27Ac EncH3K4Me1 EncH3K4Me3 EncNucleo EncOCC
    EncOCCombPVal EncOCDNasePVal EncOCFairePVal EncOCpolIIPVal EncOCctcfPVal EncOCmycPVal EncOCDNaseSig
    EncOCFaireSig EncOCpolIISig EncOCctcfSig EncOCmycSig Segway tOverlapMotifs motifDist motifECount
    motifEName motifEHIPos motifEScoreChng TFBS TFBSPeaks TFBSPeaksMax isKnownVariant ESP_AF ESP_AFR ESP_EUR
    TG_AF TG_ASN TG_AMR TG_AFR TG_EUR minDistTSS minDistTSE GeneID FeatureID CCDS GeneName cDNApos
    relcDNApos CDSpos relCDSpos protPos relProtPos Dst2Splice Dst2SplType Exon Intron oAA nAA Grantham
    PolyPhenCat PolyPhenVal SIFTcat SIFTval RawScore PHRED
"""
CONSEQUENCES = pd.DataFrame(
    {
        "STOP_GAINED": ("CodingTranscript", 8, "stop_gained", "R", "*"),
        "NON_SYNONYMOUS": ("CodingTranscript", 7, "missense", "R", "H"),
        "CANONICAL_SPLICE": ("Transcript", 6, "splice_donor", None, None),
        "SYNONYMOUS": ("CodingTranscript", 5, "synonymous", "L", "L"),
        "REGULATORY": ("RegulatoryFeature", 4, "regulatory", None, None),
        "5PRIME_UTR": ("Transcript", 3, "5_prime_UTR", None, None),
        "3PRIME_UTR": ("Transcript", 2, "3_prime_UTR", None, None),
        "INTRONIC": ("Transcript", 2, "intron", None, None),
        "UPSTREAM": ("Intergenic", 1, "upstream", None, None),
        "INTERGENIC": ("Intergenic", 0, "intergenic", None, None),
    },
    index=["AnnoType", "ConsScore", "ConsDetail", "oAA", "nAA"],
).T


def _site_columns(world: World) -> pd.DataFrame:
    """What all of a site's rows share. Columns that are not simulated stay missing."""
    rng, sites, genes = world.rng("cadd"), world.sites, world.genome.genes
    at, count = sites["at"], len(sites)
    gene = genes.iloc[world.genome.nearest(at, genes["tss"])].set_axis(sites.index)
    missense = sites["consequence"] == "NON_SYNONYMOUS"
    factors = pd.Series(depth(at, world.elements["tfbs"])).where(sites["tfbs"])
    known = sites["kind"] != "disease"

    def signal(present: np.ndarray | pd.Series, mean: float) -> pd.Series:
        return pd.Series(rng.gamma(12, mean / 12, count)).where(present).round(2)

    def histone(mark: str) -> pd.Series:
        return signal(depth(at, world.elements[mark]) > 0, 20).fillna(pd.Series(rng.gamma(4, 0.5, count).round(2)))

    polyphen = pd.Series(rng.beta(1, 1, count)).where(missense).round(3)
    score = 0.6 * sites["phylop"] + 1.5 * sites["nonsynonymous"] + 0.5 * sites["dnase"]
    return pd.DataFrame(
        {
            "#Chrom": sites["chrom"],
            "Pos": sites["pos"],
            "Ref": sites["ref"],
            "Anc": sites["ref"],
            "Type": "SNV",
            "Length": 0,
            "isDerived": "TRUE",
            "Consequence": sites["consequence"],
            "GC": rng.beta(20, 30, count).round(2),
            "CpG": rng.beta(2, 90, count).round(2),
            "verPhCons": sites["phastcons"],
            "verPhyloP": sites["phylop"],
            "GerpS": sites["gerp"],
            "bStatistic": rng.integers(500, 1000, count),
            "EncH3K27Ac": histone("h3k27ac"),
            "EncH3K4Me1": histone("h3k4me1"),
            "EncH3K4Me3": histone("h3k4me3"),
            "EncOCC": pd.Series(rng.integers(1, 3, count)).where(sites["dnase"]),
            "EncOCDNasePVal": signal(sites["dnase"], 6),
            "EncOCDNaseSig": signal(sites["dnase"], 0.2),
            "Segway": rng.choice(["R0", "F1", "L1", "GE0"], count),
            "TFBS": factors,
            "TFBSPeaks": factors * rng.integers(1, 3, count),
            "TFBSPeaksMax": signal(sites["tfbs"], 80),
            # These give the label away, as the real ones do.
            "isKnownVariant": np.where(known, "TRUE", "FALSE"),
            "TG_AF": sites["af"].where(known).round(2),
            "minDistTSS": sites["tss_distance"],
            "GeneName": gene["name"],
            "FeatureID": gene["name"] + ".1",
            "Grantham": pd.Series(29, sites.index).where(missense),
            "PolyPhenCat": pd.Series(np.where(polyphen > 0.5, "probably_damaging", "benign")).where(missense),
            "PolyPhenVal": polyphen,
            "RawScore": rng.normal(score, 0.6),
        }
    )


def write_cadd(world: World, path: Path) -> None:
    """Each site has all three other alleles, and a second row for each where it lies in a promoter."""
    shared = _site_columns(world)
    in_promoter = depth(world.sites["at"], world.elements["h3k4me3"]) > 0
    regulatory = shared[in_promoter].assign(Consequence="REGULATORY", FeatureID="ENSR00000000001")
    regulatory = regulatory.drop(columns=["GeneName", "Grantham", "PolyPhenCat", "PolyPhenVal"])
    rows = pd.concat([shared, regulatory]).join(CONSEQUENCES, on="Consequence")

    ref = np.searchsorted(BASES, rows["Ref"].to_numpy(str))
    alleles = [
        rows.assign(
            Alt=BASES[(ref + step) % 4],
            isTv="FALSE" if step == 2 else "TRUE",
            RawScore=(rows["RawScore"] + 0.1 * step).round(6),
        )
        for step in (1, 2, 3)
    ]
    rows = pd.concat(alleles).rename_axis("site").sort_values(["site", "Alt"], kind="stable")
    rows["PHRED"] = (-10 * np.log10(rows["RawScore"].rank(ascending=False, pct=True))).abs().round(3)
    text = as_text(rows.reindex(columns=HEADER.split()), header=True, missing="NA")
    save_indexed(path, b"## CADD v1.0 layout, simulated by annorisk\n" + text, seq_col=0, start_col=1, end_col=1)
