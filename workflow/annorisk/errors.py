"""The two failures that are the data's doing, and so get a message in place of a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike


class InputError(ValueError):
    """A file or setting that cannot be used."""

    def __init__(self, cause: str, file: str | PathLike[str] | None = None, line: int | None = None) -> None:
        place = f"{file}, line {line}" if file and line else file
        super().__init__(f"{place}: {cause}" if place else cause)


class CannotFit(ValueError):
    """These rows do not support this model. The message becomes that model's result."""


@contextmanager
def standing_for(copy: str | PathLike[str], name: str) -> Iterator[None]:
    """Messages about a temporary copy get the name that the user knows."""
    try:
        yield
    except InputError as error:
        raise InputError(str(error).replace(str(copy), name)) from None
