"""The section of the report on whether a trait's models gained by borrowing."""

import pandas as pd

from annorisk.report.answer import SETTINGS
from annorisk.report.section import Section
from annorisk.report.wording import Row, fit_label, leading_first, number, with_interval

RIVALS = {"trait_only": "the trait’s own hits alone", "all_trait": "the all-trait model alone"}


def borrowing_section(name: str, lender: str, gains: pd.DataFrame, *, simulated: bool = False) -> Section:
    """The answer is on the config's first set and model: to pick the best of them would flatter it."""
    section = Section(f"Borrowing strength for {name}", order=25, simulated=simulated)
    measured = gains.dropna(subset="borrowed")
    if measured.empty:
        section.answer = ["Borrowing could not be measured: no model was fitted for both the trait and all traits."]
        return section
    protocols = leading_first(measured["protocol"])
    leading = measured[measured["protocol"] == protocols[0]]
    section.answer = _answer(next(leading.itertuples()))
    if len(leading) > 1:
        helped, hurt = (leading["over_trait_only_low"] > 0).sum(), (leading["over_trait_only_high"] < 0).sum()
        section.answer.append(f"Of all {len(leading)} models, borrowing clearly helped {helped} and hurt {hurt}.")
    section.text(
        f"Each model of {name} adds the score of a model of the other loci in {lender} to that of its own hits, with "
        "weights learnt on its training chromosomes. All three kinds of model are tested on the same rows, by fits "
        "that never saw the row’s chromosome."
    )
    for protocol in protocols:
        caption = f"{protocol}: test AUC, and paired differences with 95% intervals from resampling loci."
        section.table(_table(measured[measured["protocol"] == protocol]), caption)
    return section


def _answer(row: Row) -> list[str]:
    verdicts = {1: "Borrowing helped", -1: "Borrowing hurt", 0: "Borrowing made no clear difference"}
    standing = {1: "beats", -1: "does worse than", 0: "cannot be told from"}
    return [
        f"{verdicts[_side(row, 'trait_only')]}: {fit_label(row.annotations, row.model)} has an AUC of "
        f"{number(row.borrowed)} {SETTINGS[row.protocol]}, against {_beside(row, 'trait_only')}.",
        f"It {standing[_side(row, 'all_trait')]} {RIVALS['all_trait']}, at {number(row.all_trait)} "
        f"({with_interval(row, 'over_all_trait', '+')}).",
    ]


def _beside(row: Row, rival: str) -> str:
    return f"{number(getattr(row, rival))} from {RIVALS[rival]} ({with_interval(row, f'over_{rival}', '+')})"


def _side(row: Row, rival: str) -> int:
    """The side of zero on which the whole interval of the gain lies, if it does."""
    return int(getattr(row, f"over_{rival}_low") > 0) - int(getattr(row, f"over_{rival}_high") < 0)


def _table(gains: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Model": fit_label(row.annotations, row.model),
            "Borrowing": row.borrowed,
            "Trait only": row.trait_only,
            "All traits": row.all_trait,
            "Gain over trait only": with_interval(row, "over_trait_only", "+"),
            "Gain over all traits": with_interval(row, "over_all_trait", "+"),
            "Weight borrowed": f"{row.borrowed_share:.0%}",
        }
        for row in gains.itertuples()
    )
