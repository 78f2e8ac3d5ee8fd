"""How every Numba kernel is compiled: for the processor at hand, once, and free of Python's lock."""

from collections.abc import Callable
from typing import Any
from zlib import crc32

from numba import njit
from numba.core.registry import cpu_target

# The first kernel to run would do this. Done on import, it is shared by the jobs that are forked afterwards.
cpu_target.target_context.refresh()


def kernel(signature: str | None = None, **options: Any) -> Callable[[Callable], Callable]:
    """`njit`, with cache files of its own for each kind of processor.

    Numba keeps all kinds under one index, unlocked. Two unlike nodes that compile at the same moment can leave
    one's entry pointing at the other's machine code.
    """
    processor = crc32(repr(cpu_target.target_context.codegen().magic_tuple()).encode())

    def compiled(function: Callable) -> Callable:
        function.__qualname__ += f"_{processor:08x}"  # names the cache files
        return njit(signature, cache=True, nogil=True, **options)(function)

    return compiled
