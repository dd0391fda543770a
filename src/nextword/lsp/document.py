"""The text of an open file, in which an edit or a look-up costs the same at any size.

pygls's own document splits and copies the whole text at each change, and takes characters such as
a form feed for line breaks, which editors do not.
"""

import math
import re
from itertools import islice, pairwise

import numpy as np
from lsprotocol.types import Position
from numpy.typing import NDArray

LINE_BREAK = re.compile(r"\r\n?|\n")

_BLOCK = 2048
# The codec of each of the protocol's encodings, and the bytes in one of its units.
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
_CHARACTERS, _UNITS, _BREAKS = range(3)


class Document:
    """A text in short blocks. An offset counts code points, and a `Position` the editor's units."""

    def __init__(self, text: str, encoding: str = "utf-16") -> None:
        self._codec, self._unit_bytes = _CODECS[encoding]
        self._blocks = [""]
        self._totals: NDArray[np.int64] = np.zeros((3, 2), np.int64)
        """The characters, units and line breaks before each block, and in the whole text."""
        self.replace(0, 0, text)

    def __len__(self) -> int:
        return int(self._totals[_CHARACTERS, -1])

    def units(self, text: str) -> int:
        return len(text.encode(self._codec, "replace")) // self._unit_bytes

    def read(self, start: int, end: int) -> str:
        """Return the text between two offsets, which may lie beyond its ends."""
        start = max(start, 0)
        first, skipped = self._find(_CHARACTERS, start)
        last, _ = self._find(_CHARACTERS, end)
        return "".join(self._blocks[first : last + 1])[skipped : skipped + max(end - start, 0)]

    def replace(self, start: int, end: int, inserted: str) -> None:
        # A character on each side is taken along, in case the edit brings \r and \n together.
        first, _ = self._find(_CHARACTERS, start - 1)
        stop = self._find(_CHARACTERS, end)[0] + 1
        old, totals = "".join(self._blocks[first:stop]), self._totals
        base = int(totals[_CHARACTERS, first])
        blocks = self._blocks[first:stop] = _split(
            old[: start - base] + inserted + old[end - base :]
        )
        sizes = [(len(block), self.units(block), _count_breaks(block)) for block in blocks]
        ends = totals[:, [first]] + np.cumsum(sizes, axis=0).T
        later = totals[:, stop + 1 :] + (ends[:, -1:] - totals[:, [stop]])
        self._totals = np.hstack([totals[:, : first + 1], ends, later])

    def offset(self, position: Position) -> int:
        """A position past the end of its line stands for that end, as the protocol asks."""
        if position.line > self._totals[_BREAKS, -1]:
            return len(self)
        start, end = self._line_start(position.line), len(self)
        if position.line < self._totals[_BREAKS, -1]:
            end = self._break(position.line)[0]
        index, units = self._find(_UNITS, self._units_before(start) + position.character)
        # A position inside a character stands for its start.
        encoded = self._blocks[index].encode(self._codec, "replace")
        inside = len(encoded[: units * self._unit_bytes].decode(self._codec, "ignore"))
        return min(int(self._totals[_CHARACTERS, index]) + inside, end)

    def position(self, offset: int) -> Position:
        index, inside = self._find(_CHARACTERS, offset)
        line = int(self._totals[_BREAKS, index]) + _count_breaks(self._blocks[index][:inside])
        column = self._units_before(offset) - self._units_before(self._line_start(line))
        return Position(line, column)

    def _find(self, measure: int, amount: int) -> tuple[int, int]:
        """Return the block in which a total passes `amount`, and how much of that lies in it."""
        index = int(self._totals[measure, 1:-1].searchsorted(amount, "right"))
        return index, amount - int(self._totals[measure, index])

    def _break(self, line: int) -> tuple[int, int]:
        """Return where the break after a line starts and ends."""
        index, skipped = self._find(_BREAKS, line)
        match = next(islice(LINE_BREAK.finditer(self._blocks[index]), skipped, None))
        base = int(self._totals[_CHARACTERS, index])
        return base + match.start(), base + match.end()

    def _line_start(self, line: int) -> int:
        return self._break(line - 1)[1] if line else 0

    def _units_before(self, offset: int) -> int:
        index, inside = self._find(_CHARACTERS, offset)
        return int(self._totals[_UNITS, index]) + self.units(self._blocks[index][:inside])


def _split(text: str) -> list[str]:
    """Return blocks of about equal size, at least one, none of which ends inside a line break."""
    count = math.ceil(len(text) / _BLOCK) or 1
    cuts = [len(text) * number // count for number in range(count + 1)]
    cuts = [cut + (cut > 0 and text.startswith("\r\n", cut - 1)) for cut in cuts]
    return [text[start:end] for start, end in pairwise(cuts)]


def _count_breaks(text: str) -> int:
    return text.count("\n") + text.count("\r") - text.count("\r\n")
