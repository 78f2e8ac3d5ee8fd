"""Columns of a table that would give the label away, known by their names."""

import re

from annorisk.config.gwava import GWAVA_COLUMNS

_BY_REASON = {
    "state the label or how it was given": r"""
        (.*_)?(labels?|pip|omim|traits?|clnsig|match_group)(_.*)? | cls | class | y | target | outcome
        | status | (is_?)?(hit|case|control|causal|pathogenic|benign|positive) | fold | split
        | phenotype | disease | clinical_?significance | (clinvar|hgmd).*
    """,
    "are the results of an association test": r"""
        p | p_?val(ue)?(_mlog)? | (m|neg_?|minus_?)?log_?10_?p(_?val(ue)?)? | p_bolt_lmm.*
        | gwas_(p|pval(ue)?|z|beta|or)(_.*)? | beta | se | std_?err | standard_error | or | odds_?ratio | z | chi_?sq
    """,
    "are positions or identifiers, by which a model would memorise loci": r"""
        (chr|chrom|chromosome|pos|position|bp|start|end|stop)(_?(hg|grch|b)_?\d\d)?
        | (hg|grch)\d\d_(chr|pos).*
        | (.*_)?(id|rsid|pmid) | (gene|feature|transcript|variant|snp)_?(id|name) | ccds
        | motifename | locus | snp | marker_?name | name | variant | index(_level_\d)? | unnamed_\d+
        | column_1 | row
    """,
    "are allele frequencies, or follow how variants were found": r"""
        (.*_)?([amedr]?af|freq|frq|frequency)(_.*)? | ac | an | (esp|tg)_.* | (gnomad|exac|topmed|1000g).*
        | is_?known_?variant | anc | is_?derived | mapability.* | scoresegdup | dist2mutation
        | (freq|rare|sngl)\d+bp
    """,
    "are CADD's own score, which models are compared with": r"""
        raw_?score | phred | cscore | cadd(_?(raw|phred|score).*)?
    """,
}
# As 0 and 1 these are annotations; as text they name a place.
_NAMES_WHEN_TEXT = r"gene(_?symbol)? | symbol | transcript | exon | intron"


def reason_to_leave_out(column: str, is_text: bool) -> str | None:
    """What follows "columns that" in the note; None for a column that may be a feature."""
    if column in GWAVA_COLUMNS and not is_text:
        return None
    name = re.sub(r"[\W_]+", "_", column.lower()).strip("_")
    if is_text and re.fullmatch(_NAMES_WHEN_TEXT, name, re.VERBOSE):
        name = "id"
    return next((reason for reason, names in _BY_REASON.items() if re.fullmatch(names, name, re.VERBOSE)), None)
