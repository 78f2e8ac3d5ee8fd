"""How a job's message about a bad input reaches the end of the run's output: through a file beside its log."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from annorisk.errors import InputError


@contextmanager
def saving_problem(log: str | PathLike[str]) -> Iterator[None]:
    """End the process on a bad input, without a traceback."""
    _problem_file(log).unlink(missing_ok=True)
    try:
        yield
    except InputError as error:
        for path in (Path(log), _problem_file(log)):
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("a") as file:
                print(error, file=file)
        sys.exit(1)


def has_problem(log: str | PathLike[str]) -> bool:
    return _problem_file(log).exists()


def take_problems(logs: str | PathLike[str]) -> list[str]:
    """The distinct messages saved below a folder. Each is given out once."""
    messages = []
    for path in sorted(Path(logs).rglob("*.problem")):
        messages += path.read_text().splitlines()
        path.unlink()
    return list(dict.fromkeys(messages))


def _problem_file(log: str | PathLike[str]) -> Path:
    return Path(f"{log}.problem")
