"""The two failures that are the data's doing, and so get a message in place of a traceback."""

from os import PathLike


class InputError(ValueError):
    """A file or setting that cannot be used."""

    def __init__(self, cause: str, file: str | PathLike[str] | None = None, line: int | None = None) -> None:
        place = f"{file}, line {line}" if file and line else file
        super().__init__(f"{place}: {cause}" if place else cause)


class CannotFit(ValueError):
    """These rows do not support this model. The message becomes that model's result."""
