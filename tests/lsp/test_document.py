import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lsprotocol.types import Position

from nextword.lsp import document
from nextword.lsp.document import Document

TEXTS = st.text("aé€😀\r\n\f\u2028", max_size=20)
UNITS = {
    "utf-8": lambda text: len(text.encode()),
    "utf-16": lambda text: len(text.encode("utf-16-le")) // 2,
    "utf-32": len,
}


@pytest.mark.parametrize("encoding", UNITS)
@given(text=TEXTS, edits=st.lists(st.tuples(st.integers(0, 40), st.integers(0, 9), TEXTS)))
def test_it_agrees_with_a_plain_string(encoding, text, edits, monkeypatch):
    monkeypatch.setattr(document, "_BLOCK", 4)
    blocks = Document(text, encoding)
    for start, length, inserted in edits:
        start, end = min(start, len(text)), min(start + length, len(text))
        blocks.replace(start, end, inserted)
        text = text[:start] + inserted + text[end:]
        assert blocks.read(start - 3, end + 3) == text[max(start - 3, 0) : end + 3]
    assert blocks.read(0, len(blocks)) == text
    starts = [0, *(match.end() for match in re.finditer("\r\n|\r|\n", text))]
    for number, (start, line) in enumerate(zip(starts, re.split("\r\n|\r|\n", text), strict=True)):
        for column in range(len(line) + 1):
            position = Position(number, UNITS[encoding](line[:column]))
            assert blocks.offset(position) == start + column
            assert blocks.position(start + column) == position
        assert blocks.offset(Position(number, 10_000)) == start + len(line)
    assert blocks.offset(Position(len(starts), 0)) == len(text)


def test_half_a_character_shifts_nothing():
    assert Document("a😀b").offset(Position(0, 2)) == 1
    assert Document("\ud83d ab").offset(Position(0, 3)) == 3
