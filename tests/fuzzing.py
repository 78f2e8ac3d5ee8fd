"""Strategies that damage a good file a little, so that a parser gets far into it."""

import re

from hypothesis import strategies as st

_ODD_NUMBERS = ["0", "-1", "1.5", "1,234", "1e999", "1e-999", "9" * 10, "9" * 25, "inf", "nan", "NA", "²", "٣", "0x1F"]
_ODD_MARKS = ["", "", " ", "\t", "\n", "\n\n", "\r", ",", ";", '"', "#", ".", "=", "|", "-", "\0", "é", "\ufeff", "x"]


@st.composite
def damaged_text(draw, text):
    """With a few words or marks replaced, or cut off."""
    pieces = re.findall(r"(?s)[\w.]+|.", text)
    others = st.sampled_from(_ODD_NUMBERS) | st.sampled_from(_ODD_MARKS) | st.sampled_from(pieces.copy())
    for _ in range(draw(st.integers(1, 3))):
        pieces[draw(st.sampled_from(range(len(pieces))))] = draw(others)
    return "".join(pieces[: draw(st.just(len(pieces)) | st.just(len(pieces) - 1) | st.integers(0, len(pieces)))])


@st.composite
def damaged_bytes(draw, data):
    data = bytearray(data)
    for _ in range(draw(st.integers(1, 3))):
        data[draw(st.sampled_from(range(len(data))))] = draw(
            st.sampled_from([0, 1, 127, 128, 255]) | st.integers(0, 255)
        )
    return bytes(data[: len(data) if draw(st.integers(0, 4)) < 4 else draw(st.integers(0, len(data)))])
