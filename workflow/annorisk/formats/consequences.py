"""A variant's gene and consequence, out of VEP's and SnpEff's fields and the words of other annotators."""

import re
from collections.abc import Mapping
from functools import cache

import pandas as pd

from annorisk.errors import InputError
from annorisk.formats.text import FilePath

# From the most severe. `lof` is a loss of function, and counts as non-synonymous in the published rules.
CONSEQUENCES = ["lof", "nonsynonymous", "synonymous", "unknown"]
_PATTERNS = [
    r"p?lof|lossoffunction|nonsense|stopgain.*|frameshift.*|splice(acceptor|donor)(variant)?|splicing"
    r"|startlos[st]|transcriptablation",
    r"nonsyn.*|missense.*|stoplos[st]|.*inframe.*|nonframeshift.*|proteinaltering.*",
    r"syn|synonymous.*|silent|(stop|start)retained.*",
]
_BESIDE_A_GENE = re.compile(r"upstream|downstream|intergenic", re.IGNORECASE)
INFO_FIELDS = ("CSQ", "ANN", "vep")


@cache
def severity(terms: str) -> int:
    """The place in `CONSEQUENCES` of the worst of some terms, such as `missense_variant&splice_region_variant`."""
    words = [re.sub(r"[^a-z]", "", term) for term in re.split(r"[&,;|+]", terms.lower())]
    found = (at for at, pattern in enumerate(_PATTERNS) if any(re.fullmatch(pattern, word) for word in words))
    return next(found, len(_PATTERNS))


def annotation_field(descriptions: Mapping[str, str]) -> str | None:
    """The INFO field of a VEP or SnpEff annotation, if the header declares one."""
    return next((name for name in INFO_FIELDS if "|" in descriptions.get(name, "")), None)


def annotated_genes(sites: pd.DataFrame, field: str, description: str, path: FilePath) -> pd.DataFrame:
    """`gene` and `consequence` of each site, from the transcript where its own allele does most harm."""
    names = [name.strip(" '\"").lower() for name in description.partition(":")[2].split("|")]

    def places(*spellings: str) -> list[int]:
        return [names.index(name) for name in spellings if name in names]

    allele, number = places("allele"), places("allele_num")
    terms, genes = places("consequence", "annotation"), places("symbol", "gene_name", "gene", "gene_id")
    if not (terms and genes):
        raise InputError(f"its {field} field names no gene or no consequence: give a `variants` table", path)

    def worst(text: str, ref: str, alt: str, place: int) -> tuple[int, str | None]:
        entries = [entry.split("|") for entry in text.split(",")]
        entries = [entry + [""] * (len(names) - len(entry)) for entry in entries]
        if number:
            entries = [entry for entry in entries if entry[number[0]] == str(place)]
        elif allele:
            # VEP drops the first base of every allele on a line that has an indel; SnpEff does not.
            trimmed = [alt[1:] or "-"] if field != "ANN" and ref[:1] == alt[:1] else []
            listed = {entry[allele[0]].upper() for entry in entries}
            spellings = [*trimmed, alt] if len(ref) != len(alt) else [alt, *trimmed]
            own = next((name for name in spellings if name in listed), None)
            entries = [entry for entry in entries if entry[allele[0]].upper() == own]
        found = [
            (severity(entry[terms[0]]), gene)
            for entry in entries
            if (gene := next((entry[at] for at in genes if entry[at]), None))
            and not _BESIDE_A_GENE.match(entry[terms[0]])
        ]
        return min(found) if found else (len(_PATTERNS), None)

    alleles = (sites[name].fillna("").str.upper() for name in ("ref", "alt"))
    found = [worst(*site) for site in zip(sites[field].fillna(""), *alleles, sites["allele"], strict=True)]
    columns = {"gene": [gene for _, gene in found], "consequence": [CONSEQUENCES[at] for at, _ in found]}
    return pd.DataFrame(columns, index=sites.index, dtype="str")
