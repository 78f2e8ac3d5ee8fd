"""The section of the report on one classifier."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from annorisk.report import classifier_tables as arranged
from annorisk.report import row_figures, score_figures
from annorisk.report.answer import FEW_UNITS, Standings, answer
from annorisk.report.published import CITATION, LABELS_USED, PUBLISHED, beside_published
from annorisk.report.section import Section
from annorisk.report.wording import METRICS, labelled, leading_first, listing, number

OF_THE_VARIANTS = ("the variants", "a few rows", "many rows")  # What a note is about, unless an annotation set.
PROPERTIES = {
    "chrom": "chromosome",
    "maf": "allele frequency",
    "ld": "LD",
    "ld_score": "LD score",
    "partners": "number of LD partners",
    "tss_distance": "distance to a start site",
    "match_group": "the table’s own groups",
}


def classifier_section(
    name: str, tables: dict[str, pd.DataFrame], figures: Path, *, metric: str = "auc", simulated: bool = False
) -> Section:
    """Also draws the section's figures, into the folder `figures`."""
    figures.mkdir(parents=True, exist_ok=True)
    writer = _Writer(name, tables, figures, metric, simulated)
    writer.introduce()
    if len(writer.measured):
        writer.show_accuracy()
        writer.show_consequences()
        writer.show_scores()
        writer.show_importances()
    writer.show_variants()
    writer.show_runtimes()
    return writer.section


class _Writer:
    def __init__(self, name: str, tables: dict[str, pd.DataFrame], figures: Path, metric: str, simulated: bool) -> None:
        self.tables = {key: labelled(table) if "model" in table else table for key, table in tables.items()}
        self.figures, self.accuracy = figures, self.tables["auc"]
        self.measured = self.accuracy.dropna(subset="auc")
        self.metric = metric if self.accuracy[metric].notna().any() else "auc"
        self.protocols = leading_first(self.measured["protocol"])
        self.facts = tables["protocols"].set_index("protocol")
        self.title = self.facts["title"].iloc[0]
        sentences = answer(self.accuracy, self.tables["differences"], self.metric)
        self.section = Section(self.title, sentences, order=20, simulated=simulated, key=name)

    def introduce(self) -> None:
        for protocol in self.protocols[:1]:
            rows = self._of("auc", protocol)
            matched = [PROPERTIES.get(name, name) for name in self.facts["matched_on"][protocol].split()]
            self.section.text(
                f"Under {protocol}, {rows['hits'].max():,} hits are tested against {rows['controls'].max():,} "
                + (f"controls, matched on {listing(matched)}." if matched else "unmatched controls.")
            )
            if (units := rows["units"].max()) < FEW_UNITS:
                self.section.warning(
                    f"The rarer class comes from only {units} {rows['resampled'].iloc[0]}. With so few, "
                    "bootstrap intervals tend to be too narrow."
                )
        self.section.bullets(self._notes(lambda about: about in OF_THE_VARIANTS))
        self.section.answer += self._notes(lambda about: about == "many rows")[:1]
        for note, rows in self.accuracy.groupby("note", sort=False):
            fits = rows.groupby("label", sort=False)["protocol"].agg(", ".join)
            say = self.section.warning if rows["auc"].isna().any() else self.section.text
            say(f"{listing([f'{label} ({protocols})' for label, protocols in fits.items()])}. {note}")

    def show_accuracy(self) -> None:
        caption = f"Test {METRICS[self.metric]} with its 95% interval. Grey marks a baseline"
        caption += ", a tick the training AUC, and the dashed line chance." if self.metric == "auc" else "."
        if "paper" in self.protocols:
            caption += " The paper protocol lets one locus both train and test, and does no matching of controls."
        self._figure(row_figures.accuracy_figure(self.accuracy, self.metric), "auc", caption)
        if (self.measured["auc_high"][self.measured["annotations"] == "position"] < 0.5).any():
            self.section.text(
                "Position alone scores below chance, because a variant’s neighbours tend to be of the other class. "
                "That too is leakage across the random split."
            )
        for protocol in self.protocols:
            standings = Standings(self.accuracy, self.tables["differences"], protocol, self.metric)
            drawn = self._of("auc", protocol)["resampled"].iloc[0] if self.metric == "auc" else "chromosomes"
            caption = f"{protocol}: 95% intervals from resampling {drawn}. Differences are paired."
            for baseline in standings.ranked("baseline")[:1]:
                caption += f" The strongest baseline is {baseline.label.lower()}."
            self.section.table(arranged.accuracy_table(standings), caption, folded="Accuracy and paired differences")
        if (key := self.facts["published"].iloc[0]) in PUBLISHED:
            caption = (
                f"Test AUC [95% interval]. Published: {CITATION}, on {LABELS_USED[key]}. This run: {self.title}. "
                "Only the paper protocol is comparable, and only as far as the labels and annotations are the same."
            )
            if self.section.simulated:
                caption += " This run’s data are simulated, so any likeness means nothing."
            self.section.table(beside_published(key, self.accuracy), caption, folded="Beside the published results")

    def show_consequences(self) -> None:
        fold = "Within each consequence"
        alone = self.measured[self.measured["annotations"] == "consequence"]
        for row in alone.itertuples():
            trained = self._of("auc", row.protocol).query("role == 'trained'")["auc"]
            best = f", and the best model {number(trained.max())}" if trained.notna().any() else ""
            self.section.text(
                f"Under {row.protocol}, consequence alone gives an AUC of {number(row.auc)}{best}.", folded=fold
            )
        for protocol in self.protocols:
            if len(within := self._of("auc_by_consequence", protocol)):
                caption = f"{protocol}: AUC among variants of one consequence, where there are ten of each class."
                if protocol == self.protocols[0]:
                    self._figure(row_figures.consequence_figure(within), "auc_by_consequence", caption, fold)
                self.section.table(arranged.consequence_table(within), caption, folded=fold)

    def show_scores(self) -> None:
        curves = score_figures.curve_figure(self.tables["curves"], self.accuracy, self.metric)
        caption = f"The best models, {score_figures.MOST_CURVES} at most, and the baselines. Dashed lines mark chance."
        self._figure(curves, "curves", caption, "ROC and precision-recall curves")
        for protocol in self.protocols:
            violins = score_figures.violin_figure(self._of("violins", protocol), self._of("quantiles", protocol))
            caption = f"{protocol}: test scores, with their median and middle half."
            self._figure(violins, f"violins_{protocol}", caption, "Scores of hits and controls")
        fold = "Top and bottom quartiles"
        caption = "Equal scores stay together, so a quartile of heavily tied scores is not exactly a quarter."
        self._figure(row_figures.quartile_figure(self.tables["quartiles"], "Share of hits"), "quartiles", caption, fold)
        for protocol in self.protocols:
            test = "a chi-square test" if protocol == "paper" else "resampling loci, which gives no p below 0.001"
            table = arranged.quartile_table(self._of("quartiles", protocol))
            self.section.table(table, f"{protocol}: two-sided p from {test}.", folded=fold)
        for protocol in self.protocols:
            if len(pairs := self._of("correlations", protocol)):
                figure = row_figures.correlation_figure(pairs, self._of("auc", protocol))
                caption = f"{protocol}: rank correlations of test scores. Columns are numbered as the rows are."
                self._figure(figure, f"correlations_{protocol}", caption, "Agreement between models")

    def show_importances(self) -> None:
        fold = "What the models use"
        importances = self.tables["importances"]
        importances = importances[importances["role"] == "trained"]
        if importances.empty:
            return
        self.section.text(
            "Values are means over folds. Unscaled coefficients depend on a feature’s units, and Gini "
            "importance favours continuous features.",
            folded=fold,
        )
        for annotations, rows in importances.groupby("annotations", sort=False):
            caption = f"{annotations}: the features that rank highest by any measure."
            self._figure(score_figures.importance_figure(rows), f"importances_{annotations}", caption, fold)
        protocol = leading_first(importances["protocol"])[0]
        leading = arranged.leading_features_table(importances[importances["protocol"] == protocol])
        self.section.table(leading, f"{protocol}: by absolute value.", folded=fold)
        self.section.table(
            arranged.column_table(self.accuracy), "How many columns each model had and used.", folded=fold
        )

    def show_variants(self) -> None:
        fold = "Variants at each step, and notes"
        self.section.bullets(self._notes(lambda about: about not in OF_THE_VARIANTS), folded=fold)
        for protocol in leading_first(self.tables["steps"]["protocol"]):
            steps = self._of("steps", protocol)[["step", "hits", "controls"]]
            self.section.table(steps.rename(columns=str.capitalize), protocol, folded=fold)

    def show_runtimes(self) -> None:
        if len(runtimes := self.tables["runtimes"]):
            caption = "Each fit’s job, on the machine that ran it."
            self._figure(row_figures.runtime_figure(runtimes), "runtimes", caption, "Run time and memory")

    def _of(self, table: str, protocol: str) -> pd.DataFrame:
        return self.tables[table][self.tables[table]["protocol"] == protocol]

    def _figure(self, figure: Figure, name: str, caption: str, folded: str | None = None) -> None:
        self.section.figure(figure, self.figures / name, caption, folded=folded)

    def _notes(self, wanted: Callable[[str], bool]) -> list[str]:
        """Each note once, headed by what it is about, and by its protocols unless it holds for all."""
        sentences = []
        notes = self.tables["notes"].sort_values("protocol", kind="stable", key=lambda names: names == "paper")
        for (about, note), rows in notes.groupby(["about", "note"], sort=False):
            topics = [] if about in OF_THE_VARIANTS else [about]
            topics += list(rows["protocol"]) if len(rows) < len(self.facts) else []
            if wanted(about):
                sentences.append(f"{', '.join(topics)}: {note}" if topics else note)
        return sentences
