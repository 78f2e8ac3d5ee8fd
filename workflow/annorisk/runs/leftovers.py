"""What earlier runs left in the results folder, and must not look current."""

import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from annorisk.formats.atomic import atomic, partial_files
from annorisk.runs.locks import STATE

OUTDATED = "outdated"
REPORT = Path("report.html")


class Leftovers:
    """Only files that a run has planned are ever touched: the folder may hold the user's own, or another study."""

    def __init__(self, results: Path, planned: Iterable[str], remade: Iterable[str]) -> None:
        """`planned` is every output that this run keeps up to date, and `remade` those that it will write."""
        self._results, self._list = results, results / STATE / "outputs.txt"
        self._planned, self._remade = self._within(planned), self._within(remade)
        self._known = set(map(Path, self._list.read_text().splitlines())) if self._list.exists() else set()

    def withdraw_report(self) -> None:
        """Before any file that it describes changes, as a killed run gets no chance afterwards."""
        if self._remade & (self._known | {REPORT}) and (self._results / REPORT).exists():
            (self._results / REPORT).replace(self._results / "report.previous.html")

    def remove_partial_files(self) -> None:
        for folder in {path.parent for path in self._known}:
            for partial in partial_files(self._results / folder):
                partial.unlink()

    def move_outdated(self, inputs: Iterable[str]) -> bool:
        """Only for a run of the whole study. Returns whether there were any."""
        read = {Path(file).resolve() for file in inputs}
        unplanned, self._known = self._known - self._planned, self._known & self._planned
        present = (path for path in unplanned if (self._results / path).exists())
        outdated = [path for path in present if (self._results / path).resolve() not in read]
        for path in outdated:
            self._move(self._results / path, self._results / OUTDATED / path)
        return bool(outdated)

    def save(self) -> None:
        with atomic(self._list) as partial:
            partial.write_text("".join(f"{path}\n" for path in sorted(self._known | self._planned)))

    def _move(self, source: Path, target: Path) -> None:
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.is_dir():
            shutil.rmtree(target)
        shutil.move(source, target)
        with suppress(OSError):  # up to the first folder that still holds something
            for folder in source.parents:
                folder.rmdir()

    def _within(self, files: Iterable[str]) -> set[Path]:
        return {path.relative_to(self._results) for path in map(Path, files) if path.is_relative_to(self._results)}
