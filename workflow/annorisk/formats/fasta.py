"""A genome's sequence."""

from collections.abc import Iterator

import numpy as np

from annorisk.config.genome import chromosome_named
from annorisk.errors import InputError
from annorisk.formats.limits import MAX_SEQUENCE_BYTES
from annorisk.formats.text import FilePath, open_input

_BLOCK_BYTES = 1 << 24
_UPPER_CASE = bytes(range(256)).upper()


def iter_sequences(path: FilePath) -> Iterator[tuple[str, np.ndarray]]:
    """Each sequence's chromosome, and its upper-case letters as bytes."""
    name, letters = None, bytearray()
    with open_input(path, MAX_SEQUENCE_BYTES) as stream:
        while block := stream.read(_BLOCK_BYTES) + stream.readline():
            continued, *records = (b"\n" + block.removeprefix(b"\xef\xbb\xbf")).split(b"\n>")
            if name is None and continued.strip():
                raise InputError("this is not FASTA, which starts with a line such as >chr1", path, 1)
            letters += continued.translate(_UPPER_CASE, b"\r\n ")
            if len(letters) > MAX_SEQUENCE_BYTES:
                raise InputError(f"sequence {name} is longer than {MAX_SEQUENCE_BYTES:,} bases", path)
            for record in records:
                if name is not None:
                    yield name, np.frombuffer(letters, np.uint8)
                header, _, lines = record.partition(b"\n")
                name = chromosome_named(next(iter(header.decode(errors="replace").split()), ""))
                letters = bytearray(lines.translate(_UPPER_CASE, b"\r\n "))
    if name is None:
        raise InputError("the file is empty", path)
    yield name, np.frombuffer(letters, np.uint8)
