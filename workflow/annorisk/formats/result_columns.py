"""The columns of every table that the evaluation makes. The rules read this, so it imports nothing."""

_FIT = "classifier annotations model protocol"
_PAIR = f"{_FIT} other_annotations other_model"

# Each becomes tables/{name}.tsv.
RESULT_TABLES = {
    "auc": f"{_FIT} hits controls auc auc_low auc_high train_auc auprc auprc_by_chromosome "
    "auprc_by_chromosome_low auprc_by_chromosome_high resampled units columns varying non_zero source note",
    "differences": f"{_PAIR} metric hits controls difference difference_low difference_high p",
    "auc_by_consequence": f"{_FIT} consequence hits controls auc auc_low auc_high",
    "quantiles": f"{_FIT} label n min q05 q25 median q75 q95 max",
    "quartiles": f"{_FIT} top_n top_hits bottom_n bottom_hits top_share bottom_share "
    "difference difference_low difference_high test p note",
    "correlations": f"{_PAIR} n pearson spearman",
    "importances": f"{_FIT} measure rank feature value",
    "tuning": f"{_FIT} fold setting value",
    "steps": "classifier protocol step hits controls",
}
CLASSIFIER_TABLES = RESULT_TABLES | {
    "runtimes": f"{_FIT} seconds peak_mib",
    "curves": f"{_FIT} false_positive_rate recall precision",
    "violins": f"{_FIT} score hits controls",
    "notes": "classifier protocol about note",
    "protocols": "classifier protocol title published matched_on",
}
REPLICATION_TABLES = {
    "replication": "study annotations model top_n top_replicated bottom_n bottom_replicated p "
    "protocol scored p_bonferroni odds_ratio test note",
    "quantile_pairs": "study annotations model protocol quartile earlier later",
    "window": "study protocol variants replicated",
}
