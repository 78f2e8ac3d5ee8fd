"""The section of the report that says what moved since the last run."""

from types import SimpleNamespace
from typing import Any, NamedTuple

import pandas as pd

from annorisk.report.history import Facts, Row
from annorisk.report.section import MISSING, Section
from annorisk.report.wording import fit_label, listing, number, with_interval

# The columns that name a row of each kind of fact. The others are compared.
_NAMED_BY = {
    "inputs": ("File",),
    "settings": ("Setting",),
    "software": ("Software",),
    "counts": ("classifier", "protocol", "step"),
    "aucs": ("classifier", "annotations", "model", "protocol"),
}
_FOLD_ABOVE_ROWS = 12


class _Move(NamedTuple):
    """A row is empty on the side that did not have it."""

    name: tuple[str, ...]
    before: Row
    now: Row


def changes_section(date: str, before: Facts, now: Facts) -> Section:
    """`date` and `before` are those of the last finished run that differed from this one."""
    moved = {kind: _moves(before.get(kind, []), now[kind], names) for kind, names in _NAMED_BY.items()}
    # Another setting may come to name the same file.
    moved["inputs"] = [move for move in moved["inputs"] if _content(move.before) != _content(move.now)]
    section = Section("What moved since the last run", [_causes(date, moved), *_effects(moved["aucs"])], order=80)
    section.text(f"Compared with the run of {date}. Inputs, counts and AUCs that are not listed stayed the same.")
    tables = {
        "Inputs": [_input_row(move) for move in moved["inputs"]],
        "Settings": [_value_row("Setting", move) for move in moved["settings"]],
        "Software": [_value_row("Software", move) for move in moved["software"]],
        "AUCs": [_auc_row(move) for move in moved["aucs"]],
        "Counts": [_count_row(move) for move in moved["counts"]],
    }
    for title, rows in tables.items():
        if len(rows) > _FOLD_ABOVE_ROWS:
            section.table(pd.DataFrame(rows), folded=f"{title}: {len(rows)} rows")
        else:
            section.table(pd.DataFrame(rows), title)
    if moved["aucs"]:
        section.text("A change of AUC is no test: new hits or a new seed also mean a new draw of controls.")
    return section


def _moves(before: list[Row], now: list[Row], names: tuple[str, ...]) -> list[_Move]:
    old, new = ({tuple(row[name] for name in names): row for row in rows} for rows in (before, now))
    moves = (_Move(name, old.get(name, {}), new.get(name, {})) for name in new | old)
    return [move for move in moves if move.before != move.now]


def _causes(date: str, moved: dict[str, list[_Move]]) -> str:
    causes = [_counted(len(moved[f"{noun}s"]), noun) for noun in ("input", "setting") if moved[f"{noun}s"]]
    causes += ["the software"] if moved["software"] else []
    return f"Since {date}, {listing(causes) or 'no input, setting or version'} changed."


def _effects(aucs: list[_Move]) -> list[str]:
    sentences = ["No AUC moved."]
    if shifted := [move for move in aucs if _shift(move)]:
        most = max(shifted, key=lambda move: abs(_shift(move) or 0))
        analysis, annotations, model, protocol = most.name
        sentences = [
            f"{_counted(len(shifted), 'AUC')} moved. The largest move is from {number(most.before['auc'])} to "
            f"{number(most.now['auc'])}: {fit_label(annotations, model)} ({analysis}, {protocol})."
        ]
    measured = [(move.before.get("auc") is not None, move.now.get("auc") is not None) for move in aucs]
    for sides, word in (((False, True), "New"), ((True, False), "Gone")):
        sentences += [f"{word}: {_counted(measured.count(sides), 'AUC')}."] if sides in measured else []
    return sentences


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _content(file: Row) -> tuple[int | None, str | None]:
    return file.get("Bytes"), file.get("SHA-256")


def _shift(move: _Move) -> float | None:
    before, now = move.before.get("auc"), move.now.get("auc")
    return None if before is None or now is None else now - before


def _input_row(move: _Move) -> dict[str, Any]:
    change = "new" if not move.before else "no longer used" if not move.now else "changed"
    setting = (move.now or move.before)["Setting"]
    return {"File": move.name[0], "Setting": setting, "Change": change, "Bytes": _arrow(move, "Bytes")}


def _value_row(heading: str, move: _Move) -> dict[str, Any]:
    return {heading: move.name[0], "Before": move.before.get("value"), "Now": move.now.get("value")}


def _count_row(move: _Move) -> dict[str, Any]:
    names = dict(zip(("Classifier", "Protocol", "Step"), move.name, strict=True))
    return names | {"Hits": _arrow(move, "hits"), "Controls": _arrow(move, "controls")}


def _auc_row(move: _Move) -> dict[str, Any]:
    analysis, annotations, model, protocol = move.name
    before, now = (with_interval(SimpleNamespace(**row), "auc") if row else MISSING for row in (move.before, move.now))
    shift = _shift(move)
    names = {"Classifier or cohort": analysis, "Model": fit_label(annotations, model), "Protocol": protocol}
    return names | {"Before": before, "Now": now, "Change": MISSING if shift is None else number(shift, 4, "+")}


def _arrow(move: _Move, column: str) -> str:
    """Such as 1,200 → 1,350, or one number where it stayed."""
    counts = (row.get(column) for row in (move.before, move.now))
    return " → ".join(dict.fromkeys(MISSING if count is None else f"{count:,.0f}" for count in counts))
