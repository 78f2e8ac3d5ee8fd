"""A quick look at a whole column of text."""

import pyarrow as pa


def may_hold(text: pa.Array | pa.ChunkedArray, characters: bytes) -> bool:
    """False only if no cell has any of them. Searching the bytes is many times as fast as looking at each cell."""
    stored = b"".join(chunk.buffers()[2] or b"" for chunk in pa.chunked_array(text).chunks)
    return any(character in stored for character in characters)
