"""The AUCs of Gagliano, Ravji, Barnes, Weale and Knight (2015), Scientific Reports 5:13373."""

import pandas as pd

from annorisk.report.section import MISSING
from annorisk.report.wording import fit_label, leading_first, number, with_interval

CITATION = "Gagliano et al. (2015), Scientific Reports 5:13373"
LABELS_USED = {
    "gwas_catalogue": "the GWAS Catalog of August 2014 against array SNPs",
    "hgmd": "HGMD against 1000 Genomes variants within 1 kb",
    "hgmd_nonexonic": "HGMD against 1000 Genomes variants within 1 kb, both outside exons",
}
ANNOTATION_SETS = ("gagliano", "gwava", "cadd")
# For each annotation set in turn: the test AUC, its 95% interval and the training AUC, in hundredths.
PUBLISHED = {
    "gwas_catalogue": {
        "elastic_net": [(67, 65, 68, 67), (65, 63, 66, 67), (71, 69, 73, 74)],
        "random_forest": [(67, 65, 68, 69), (68, 66, 69, 72), (70, 68, 72, 79)],
        "svm": [(66, 65, 68, 66), (64, 63, 66, 66), (64, 61, 66, 68)],
    },
    "hgmd": {
        "elastic_net": [(66, 64, 67, 65), (87, 86, 88, 88), (88, 87, 89, 88)],
        "random_forest": [(65, 64, 66, 66), (91, 90, 92, 91), (87, 86, 88, 89)],
        "svm": [(63, 62, 64, 66), (85, 83, 86, 86), (85, 84, 86, 87)],
    },
    "hgmd_nonexonic": {
        "elastic_net": [(65, 61, 68, 66), (77, 74, 80, 78), (79, 76, 81, 80)],
        "random_forest": [(65, 61, 68, 65), (80, 77, 82, 86), (78, 75, 80, 85)],
        "svm": [(61, 58, 65, 68), (68, 65, 72, 78), (76, 73, 78, 82)],
    },
}


def beside_published(key: str, accuracy: pd.DataFrame) -> pd.DataFrame:
    """The nine published results, each beside this run's for the model and annotation set of that name."""
    ours = {(row.annotations, row.model, row.protocol): row for row in accuracy.itertuples()}
    protocols = [name for name in reversed(leading_first(accuracy["protocol"])) if name != "ranking"]
    rows = []
    for place, annotations in enumerate(ANNOTATION_SETS):
        for model, results in PUBLISHED[key].items():
            test, low, high, train = (number(value / 100, 2) for value in results[place])
            row = {"Model": fit_label(annotations, model), "Published (training)": f"{test} [{low}, {high}] ({train})"}
            for protocol in protocols:
                found = ours.get((annotations, model, protocol))
                cell = with_interval(found, "auc") if found else MISSING
                if found and protocol == "paper" and pd.notna(found.train_auc):
                    cell += f" ({number(found.train_auc, 2)})"
                row[f"This run, {protocol}"] = cell
            rows.append(row)
    return pd.DataFrame(rows)
