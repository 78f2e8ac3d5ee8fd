"""The section of the report that explains its terms."""

from annorisk.report.section import Section

PROTOCOLS = {
    "held_out": "held_out scores each variant with a model that never saw its chromosome, and matches controls "
    "to hits. It shows what the annotations themselves know. Intervals and tests resample whole loci.",
    "ranking": "ranking holds out chromosomes too, but leaves controls unmatched and lets models use allele "
    "frequency and LD. It suits ranking a GWAS, and says less about the annotations.",
    "paper": "paper repeats the published protocol, flaws included: a random 60:40 split puts variants of one "
    "locus on both sides, controls are not matched, and variants in LD count as independent.",
}
TERMS = [
    "The AUC is the chance that a hit scores above a control: 0.5 is a coin toss and 1 is perfect. The AUPRC "
    "is the average precision, for which chance is the share of hits.",
    "A baseline is a model that is given no annotation: only the properties in which hits and controls differ "
    "anyway (confounders), only the position, or only the consequence.",
    "A paired interval comes from measuring two models on the same 2,000 bootstrap samples. It tells them "
    "apart if it excludes zero, even where their own intervals overlap. Intervals allow for the choice of test "
    "variants, not for training anew, and not for the number of comparisons.",
]


def methods_section(protocols: set[str]) -> Section:
    section = Section("How to read the results", order=90)
    section.bullets([text for name, text in PROTOCOLS.items() if name in protocols], folded="Protocols")
    section.bullets(TERMS, folded="Measures, baselines and intervals")
    return section
