"""How a job's message about a bad input reaches the end of the run's output: through a file beside its log."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from annorisk.errors import InputError

DISK_FULL = (errno.ENOSPC, errno.EDQUOT)


@contextmanager
def saving_problem(log: str | PathLike[str]) -> Iterator[None]:
    """End the process on a bad input or a full disk, without a traceback."""
    _problem_file(log).unlink(missing_ok=True)
    try:
        with explaining_full_disk():
            yield
    except InputError as error:
        try:
            for path in (_problem_file(log), Path(log)):
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("a") as file:
                    print(error, file=file)
        except OSError:  # no room even for this
            print(f"annorisk: {error}", file=sys.stderr)
        sys.exit(1)


@contextmanager
def explaining_full_disk() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in DISK_FULL:
            raise
        raise InputError(f"{os.strerror(error.errno)}. Free some space and run again: finished jobs are kept") from None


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
