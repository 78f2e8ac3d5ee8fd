"""From what Snakemake read to a checked study. All faults of a config are listed at once."""

import types
import typing
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from annorisk.config.base import suggestion
from annorisk.config.contradictions import Fault, contradictions
from annorisk.config.inputs import absent_files, localise, set_aside_waiting
from annorisk.config.study import Study
from annorisk.errors import InputError


def read_config(file: Path) -> Mapping[str, Any]:
    try:
        config = yaml.safe_load(file.read_text(encoding="utf-8"))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        hint = "Indent with spaces, and put a plain space after each colon"
        raise InputError(f"this is not YAML: {error.problem}. {hint}", file, line) from None
    except UnicodeDecodeError:
        raise InputError("save it as UTF-8 text", file) from None
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"it holds a character or a date that cannot be: {error}", file) from None
    if not isinstance(config, dict):
        raise InputError("a config is lines of `key: value`, and this has none", file)
    return config


def load_study(
    config: Mapping[str, Any],
    files: Sequence[str | Path] = (),
    further_faults: Callable[[Study], Iterable[Fault]] = lambda _: (),
) -> Study:
    """`files` are those that `config` came from; they give each fault its line."""
    places: dict[str, str] = {}
    faults = [fault for file in files for fault in _locate_keys(Path(file), places)]
    settings = _without_empty(config)
    study = None
    while study is None:
        try:
            study = Study.model_validate(settings)
        except ValidationError as error:
            found = error.errors()
            faults += [_explain(fault) for fault in found]
            # Check on without the faulty settings, so that one run shows the missing files too.
            if not any([_remove(settings, fault["loc"]) for fault in found]):  # noqa: C419
                break
    if study is not None:
        study.complete()
        if not faults:
            faults += contradictions(study)
        localise(study)
        faults += [*absent_files(study), *further_faults(study)]
    if faults or study is None:
        raise InputError(_listing(faults, places))
    set_aside_waiting(study)
    return study


def _without_empty(value: Any) -> Any:
    """A key with nothing after it counts as absent."""
    if isinstance(value, Mapping):
        return {key: _without_empty(part) for key, part in value.items() if part is not None}
    return value


def _remove(settings: Any, location: Sequence[Any]) -> bool:
    """Delete the deepest key on the way to `location`."""
    if not (location and isinstance(settings, dict) and location[0] in settings):
        return False
    if not _remove(settings[location[0]], location[1:]):
        del settings[location[0]]
    return True


def _explain(fault: ErrorDetails) -> Fault:
    location = [str(part) for part in fault["loc"]]
    key = ".".join(part for part in location if part != "[key]")
    if fault["type"] == "extra_forbidden":
        return key, f"unknown key{suggestion(location[-1], _keys_at(location[:-1]))}"
    if fault["type"] == "string_pattern_mismatch" and location[-1] == "[key]":
        return key, "a name may hold only letters, digits, _ . and -"
    if fault["type"] == "string_type" and isinstance(fault["input"], bool):
        return key, "YAML reads yes, no, on, off, true and false as truth values: put the word in quotes"
    if fault["type"].startswith("date_"):
        return key, f"write a date as 2014-08-07, not as {fault['input']}"
    cause = fault["msg"].removeprefix("Value error, ").replace("Input should", "should")
    is_plain = isinstance(fault["input"], str | int | float) and fault["type"] != "value_error"
    return key, f"{cause}, not {fault['input']!r}" if is_plain else cause


def _keys_at(location: Sequence[str]) -> list[str]:
    kind: Any = Study
    for part in location:
        is_section = isinstance(kind, type) and issubclass(kind, BaseModel)
        kind = kind.model_fields[part].annotation if is_section else typing.get_args(kind)[-1]
        while typing.get_origin(kind) in (typing.Union, types.UnionType, typing.Annotated):
            kind = typing.get_args(kind)[0]
    return [key for key in getattr(kind, "model_fields", ()) if key != "stamp"]


def _locate_keys(file: Path, places: dict[str, str]) -> Iterator[Fault]:
    """Note each key's line, and yield the keys given twice, of which YAML would silently keep the last."""

    def visit(node: yaml.Node | None, prefix: str) -> Iterator[Fault]:
        if not isinstance(node, yaml.MappingNode):
            return
        seen = set()
        for name, value in node.value:
            key = f"{prefix}{name.value}"
            places[key] = f"{file}, line {name.start_mark.line + 1}"
            if key in seen and name.value != "<<":
                yield key, "this key is given twice"
            seen.add(key)
            yield from visit(value, f"{key}.")

    with suppress(yaml.YAMLError):  # Snakemake also takes JSON, which may be indented with tabs
        yield from visit(yaml.compose(file.read_bytes(), yaml.SafeLoader), "")


def _listing(faults: Sequence[Fault], places: Mapping[str, str]) -> str:
    lines = []
    keys = [key for key, _ in faults]
    for number, (key, cause) in enumerate(faults):
        if any(earlier.startswith(f"{key}.") for earlier in keys[:number]):
            continue  # it follows from a fault already listed
        written = key
        while written and written not in places:
            written = written.rpartition(".")[0]
        lines.append("  " + ": ".join(filter(None, (places.get(written), key, cause))))
    return "The config cannot be used:\n" + "\n".join(dict.fromkeys(lines))
