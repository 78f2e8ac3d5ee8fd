"""What every section of the config shares."""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from typing import Annotated, Any, Literal, TypeVar, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, StringConstraints

_BUILD_NAMES = {
    **dict.fromkeys(("ncbi36", "hg18", "b36", "36"), "NCBI36"),
    **dict.fromkeys(("grch37", "hg19", "b37", "37"), "GRCh37"),
    **dict.fromkeys(("grch38", "hg38", "b38", "38"), "GRCh38"),
}


def build_named(name: Any) -> Any:
    return _BUILD_NAMES.get(str(name).lower(), name)


def listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


_Builds = Literal["NCBI36", "GRCh37", "GRCh38"]
BUILDS = get_args(_Builds)
Build = Annotated[_Builds, BeforeValidator(build_named)]
_Item = TypeVar("_Item")
OneOrMore = Annotated[list[_Item], BeforeValidator(listed)]
# These become folder names and wildcards.
Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]*$", max_length=80)]


class Settings(BaseModel):
    """A section of the config. The string under a field is its line in the reference page."""

    model_config = ConfigDict(
        extra="forbid", use_attribute_docstrings=True, coerce_numbers_to_str=True, defer_build=True
    )


def walk[T](value: Any, kind: type[T], place: str = "") -> Iterator[tuple[str, T]]:
    """Every `kind` within some settings, with its dotted key."""
    if isinstance(value, kind):
        yield place, value
    parts: Any = ()
    if isinstance(value, BaseModel):
        parts = value
    elif isinstance(value, dict):
        parts = value.items()
    elif isinstance(value, list | tuple):
        parts = enumerate(value)
    for key, part in parts:
        yield from walk(part, kind, f"{place}.{key}".lstrip("."))


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown word."""
    known = list(known)
    if nearest := get_close_matches(word.lower(), known, n=1):
        return f"; did you mean {nearest[0]}?"
    return f"; known are {', '.join(known)}" if known else ""
