"""What a saved model remembers of its annotation set, so that it can find and check the same files later."""

from collections.abc import Mapping, Sequence
from typing import Any

from annorisk.digests import fingerprint


def describe(settings: Mapping[str, Any], files: Sequence[str]) -> dict[str, Any]:
    return {**_without_stamps(settings), "files": {file: fingerprint(file) for file in files}}


def _without_stamps(value: Any) -> Any:
    """A stamp holds this machine's paths and dates, which mean nothing on another."""
    if not isinstance(value, Mapping):
        return value
    is_source = isinstance(value.get("file"), list)
    return {key: _without_stamps(part) for key, part in value.items() if not (is_source and key == "stamp")}
