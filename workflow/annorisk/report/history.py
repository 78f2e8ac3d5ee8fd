"""A record of each run that differed from the one before: what it read, and what it found."""

import json
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import pandas as pd

from annorisk.config.study import Study
from annorisk.formats.atomic import atomic
from annorisk.report.provenance import Provenance

Row = dict[str, Any]
Facts = dict[str, list[Row]]

_INTERVAL = ["auc", "auc_low", "auc_high"]


def facts_of(study: Study, provenance: Provenance, results: Path) -> Facts:
    facts = {
        "inputs": _rows(provenance.inputs),
        "settings": [{"Setting": key, "value": value} for key, value in _flat(provenance.settings)],
        "software": [{"Software": name, "value": version} for name, version in provenance.versions.items()],
        "counts": [],
        "aucs": [],
    }
    if study.classifiers:
        facts["counts"] = _read(results / "tables/steps.tsv", ["classifier", "protocol", "step"], ["hits", "controls"])
        facts["aucs"] = _read(results / "tables/auc.tsv", ["classifier", "annotations", "model", "protocol"], _INTERVAL)
    for cohort in study.cohorts:
        rows = _read(results / "risk" / cohort / "auc.tsv", ["features", "model", "protocol"], _INTERVAL)
        facts["aucs"] += [{"classifier": cohort, "annotations": row.pop("features"), **row} for row in rows]
    return facts


def record_run(folder: Path, facts: Facts) -> tuple[str, Facts] | None:
    """Add these facts unless they are the newest, and return the date and facts of the record before them.

    So a page that is made again, after a kill for instance, says the same.
    """
    paths = sorted(folder.glob("[0-9]" * 4 + ".json"))
    records = [json.loads(path.read_text()) for path in paths[-2:]]
    if not records or records[-1]["facts"] != facts:
        records.append({"date": f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC", "facts": facts})
        with atomic(folder / f"{int(paths[-1].stem) + 1 if paths else 1:04}.json") as partial:
            partial.write_text(json.dumps(records[-1], indent=1))
    return (records[-2]["date"], records[-2]["facts"]) if len(records) > 1 else None


def _read(path: Path, names: Sequence[str], numbers: Sequence[str]) -> list[Row]:
    options = {"dtype": dict.fromkeys(names, str), "na_values": {column: ["NA"] for column in numbers}}
    return _rows(pd.read_table(path, usecols=[*names, *numbers], keep_default_na=False, **options))


def _rows(table: pd.DataFrame) -> list[Row]:
    return json.loads(table.to_json(orient="records"))


def _flat(settings: Any, key: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(settings, dict):
        for name, value in settings.items():
            yield from _flat(value, f"{key}.{name}".lstrip("."))
    else:
        yield key, ", ".join(map(str, settings if isinstance(settings, list) else [settings]))
