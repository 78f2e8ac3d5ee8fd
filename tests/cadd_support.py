"""Made-up CADD files, and a second, plain implementation of the expansion to hold the library's against."""

import gzip
import math

import pandas as pd
import pysam

# Column, fill and cap.
NUMERIC = [
    (name, float(fill), float(cap))
    for name, fill, cap in map(
        str.split,
        """Length 0 49, GC .42 inf, CpG .02 inf, priPhCons .115 inf, mamPhCons .079 inf, verPhCons .094 inf,
        priPhyloP -.033 inf, mamPhyloP -.038 inf, verPhyloP .017 inf, GerpN 1.91 inf, GerpS -.2 inf,
        GerpRS 0 inf, GerpRSpval 1 inf, bStatistic 800 inf, EncExp 0 593.36, EncH3K27Ac 0 84.24,
        EncH3K4Me1 0 40.4, EncH3K4Me3 0 72.88, EncNucleo 0 3.9, EncOCC 5 inf, EncOCCombPVal 0 inf,
        EncOCDNasePVal 0 inf, EncOCFairePVal 0 inf, EncOCpolIIPVal 0 inf, EncOCctcfPVal 0 inf,
        EncOCmycPVal 0 inf, EncOCDNaseSig 0 .51, EncOCFaireSig 0 .04, EncOCpolIISig 0 .25,
        EncOCctcfSig 0 3.09, EncOCmycSig 0 .17, tOverlapMotifs 0 inf, motifDist 0 inf, motifECount 0 inf,
        motifEHIPos 0 inf, motifEScoreChng 0 inf, TFBS 0 48, TFBSPeaks 0 81, TFBSPeaksMax 0 542.0574,
        minDistTSS 1e7 inf, minDistTSE 1e7 inf, cDNApos 0 inf, relcDNApos 0 inf, CDSpos 0 inf,
        relCDSpos 0 inf, protPos 0 inf, relProtPos 0 inf, Grantham 0 inf, Dst2Splice 0 inf,
        PolyPhenVal 0 inf, SIFTval 0 inf""".split(","),  # noqa: SIM905
    )
]
WORDS = ["Type", "Consequence", "Segway", "Dst2SplType", "oAA", "nAA", "PolyPhenCat", "SIFTcat"]
COLUMNS = ["#Chrom", "Pos", "Ref", "Alt", *WORDS, "ConsScore", "FeatureID", *(n for n, _, _ in NUMERIC)]
COLUMNS += ["TG_AF", "RawScore", "PHRED"]
CODING = "STOP_GAINED STOP_LOST FRAME_SHIFT INFRAME NON_SYNONYMOUS SYNONYMOUS CANONICAL_SPLICE SPLICE_SITE"
TIERS = [f"{CODING} NONCODING_CHANGE", "REGULATORY 5PRIME_UTR 3PRIME_UTR", "INTRONIC UPSTREAM DOWNSTREAM"]
CROSSED = """bStatistic cDNApos CDSpos Dst2Splice GerpN GerpS mamPhCons mamPhyloP minDistTSE minDistTSS
    priPhCons priPhyloP protPos relcDNApos relCDSpos relProtPos verPhCons verPhyloP"""


def row(chrom, pos, ref, alt, **values):
    usual = {"Type": "SNV", "Length": 0, "Consequence": "INTERGENIC"}
    return {"#Chrom": chrom, "Pos": pos, "Ref": ref, "Alt": alt} | usual | values


def write_cadd(path, rows, title="##CADD GRCh37-v1.6 (c) simulated", columns=COLUMNS, indexed=False):
    lines = ["\t".join(str(values.get(name, "NA")) for name in columns) for values in rows]
    path.write_text("\n".join([title, "\t".join(columns), *lines, ""]))
    return pysam.tabix_index(str(path), seq_col=0, start_col=1, end_col=1) if indexed else str(path)


def variants_of(*rows):
    """A variant table whose index is neither sorted nor counted from 0."""
    table = pd.DataFrame(rows, columns=["chrom", "pos", "ref", "alt"]).astype({"ref": "str", "alt": "str"})
    return table.set_axis([1000 - 7 * number for number in range(len(rows))])


def chosen_rows(path):
    """By variant, the row that is to be expanded."""
    with gzip.open(path, "rt") as file:
        _, header, *lines = (line.rstrip("\n").split("\t") for line in file)
    rows = sorted((dict(zip(header, cells, strict=True)) for cells in lines), key=_preference, reverse=True)
    return {(each["#Chrom"], int(each["Pos"]), each["Ref"], each["Alt"]): each for each in rows}


def _preference(row):
    tier = min((at for at, names in enumerate(TIERS) if row["Consequence"] in names.split()), default=3)
    return tier, -float(row["ConsScore"]), row["FeatureID"] == "NA", row["FeatureID"], row["Consequence"]


def plain_expansion(row):
    """A row's features by name; those not named are 0."""
    snv = row["Type"] == "SNV" and len(row["Ref"]) == len(row["Alt"]) == 1
    missense = row["Type"] == "SNV" and row["Consequence"] == "NON_SYNONYMOUS"
    out = {}
    for name, fill, cap in NUMERIC:
        if name not in row:
            continue
        text = {"TRUE": "1", "FALSE": "0"}.get(row[name], row[name])
        if text == "NA" and missense:
            text = {"PolyPhenVal": ".404", "SIFTval": ".22"}.get(name, text)
        value = min(fill if text == "NA" else float(text), cap)
        out[name] = round(math.log(value), 4) if name.startswith("minDist") and value else value
        if text == "NA" and name.endswith(("pos", "protPos", "ProtPos", "Grantham", "PhenVal", "SIFTval")):
            out[f"missing:{name}"] = 1
    out["isTv"] = float((row["Ref"] in "AG") != (row["Alt"] in "AG")) if snv else 0.5

    word = {name: "UD" if row[name] == "NA" else row[name] for name in WORDS if name in row}
    word |= {name: row[name] if snv else "N" for name in ("Ref", "Alt")}
    for name in ("oAA", "nAA"):
        if not snv or word[name] not in set("*ACDEFGHIKLMNPQRSTVWY"):
            word[name] = "UD"
    for name in ("PolyPhenCat", "SIFTcat"):
        if missense and word[name] == "UD":
            word[name] = "unknown"
    if word["Consequence"] not in [*" ".join(TIERS).split(), "INTERGENIC"]:
        word["Consequence"] = "UNKNOWN"
    out |= {f"{name}={level}": 1 for name, level in word.items()}

    out |= {f"{word['Consequence']}:{name}": out[name] for name in CROSSED.split()}
    for site in ("DONOR", "ACCEPTOR"):
        if word["Dst2SplType"] == site:
            out[f"{site}:Dst2Splice"] = out["Dst2Splice"]
        else:
            out[f"missing:{site}:Dst2Splice"] = 1
    out[f"base:{word['Ref']}>{word['Alt']}"] = 1
    if "UD" not in (word["oAA"], word["nAA"]):
        out[f"amino:{word['oAA']}>{word['nAA']}"] = 1
    return out
