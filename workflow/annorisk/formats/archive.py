"""The container of saved models: plain arrays and one JSON description in an .npz file. Opening it runs no code."""

import json
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from annorisk.errors import InputError
from annorisk.formats.atomic import atomic
from annorisk.formats.limits import MAX_MODEL_BYTES, is_bomb
from annorisk.formats.text import FilePath


def write_archive(
    path: FilePath, kind: str, version: int, description: Mapping[str, Any], arrays: Mapping[str, np.ndarray]
) -> None:
    header = json.dumps({"kind": kind, "format_version": version, **description}).encode()
    with (
        atomic(path) as partial,
        zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for name, array in {"description": np.frombuffer(header, np.uint8), **arrays}.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array(member, np.asarray(array), allow_pickle=False)


def read_archive(path: FilePath, kind: str, version: int) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """The description and arrays of a saved `kind`, in a format no newer than `version`."""
    try:
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
            if unpacked > MAX_MODEL_BYTES or is_bomb(unpacked, Path(path).stat().st_size):
                raise ValueError(f"it would unpack to {unpacked:,} bytes")
            arrays = {}
            for name in archive.namelist():
                with archive.open(name) as member:
                    arrays[name.removesuffix(".npy")] = np.lib.format.read_array(member, allow_pickle=False)
        description = json.loads(arrays.pop("description").tobytes())
        saved_kind, saved_version = description["kind"], int(description["format_version"])
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise InputError(f"cannot be opened: {error.strerror}", path) from None
    except Exception as error:  # zip, its unpackers, NumPy's header and JSON each fail in several ways
        raise InputError(f"not a saved annorisk model, or a damaged one ({error})", path) from None
    if saved_kind != kind:
        raise InputError(f"this is a {saved_kind}, where a {kind} is needed", path)
    if saved_version > version:
        raise InputError(f"saved in format {saved_version} by a newer annorisk: upgrade to open it", path)
    return description, arrays
