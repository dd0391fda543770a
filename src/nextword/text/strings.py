"""Millions of short strings in two arrays, which kernels can number, pick from and sort."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword.bits import Cells, read_bits
from nextword.kernels import inner_kernel, kernel
from nextword.text.characters import Bytes, encode

Positions = NDArray[np.int64]
Ids = NDArray[np.uint32]

_NEWLINE = ord("\n")
_CHUNK = 7
_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)


class Strings(NamedTuple):
    """String `i` is `text[offsets[i] : offsets[i + 1] - 1]`: a newline ends each one."""

    text: Bytes
    offsets: Positions

    @staticmethod
    def from_lines(lines: bytes | Bytes) -> "Strings":
        text = np.frombuffer(lines, np.uint8).copy()
        return Strings(text, np.concatenate(([0], np.flatnonzero(text == _NEWLINE) + 1)))

    @staticmethod
    def of(strings: Iterable[str]) -> "Strings":
        return Strings.from_lines(encode("".join(f"{string}\n" for string in strings)))

    @staticmethod
    def from_spans(text: Bytes, starts: Positions, stops: Positions) -> "Strings":
        offsets = np.concatenate(([0], np.cumsum(stops - starts + 1)))
        return Strings(_gather(text, starts, offsets), offsets)

    @property
    def size(self) -> int:
        return len(self.offsets) - 1

    def at(self, index: int) -> str:
        return str(self.text[self.offsets[index] : self.offsets[index + 1] - 1].data, "utf-8")

    def tolist(self) -> list[str]:
        return str(self.text.data, "utf-8").split("\n")[:-1]

    def take(self, indices: NDArray[np.integer[Any]]) -> "Strings":
        return Strings.from_spans(self.text, self.offsets[indices], self.offsets[1:][indices] - 1)

    def convert(self, function: Callable[[str], str]) -> "Strings":
        """Apply a function that leaves newlines alone to all the strings in one call."""
        return Strings.from_lines(encode(function(str(self.text.data, "utf-8"))))

    def distinct(self) -> tuple["Strings", Ids]:
        """Return each string once, in order of appearance, and where each went."""
        return number_spans(self.text, self.offsets[:-1], self.offsets[1:] - 1)

    def alphabetical_order(self) -> Positions:
        """Return the positions of distinct strings, in the order of their bytes."""
        cells, starts, stops = _as_cells(self.text), self.offsets[:-1], self.offsets[1:] - 1
        order = np.arange(self.size)
        tied, groups, depth = order.copy(), np.zeros(self.size, np.int64), 0
        while len(tied):
            members = order[tied]
            keys = _chunks(cells, starts[members] + depth, stops[members]).byteswap()
            ranks = np.lexsort((keys, groups)) if depth else np.argsort(keys)
            order[tied], keys = members[ranks], keys[ranks]
            same = (keys[1:] == keys[:-1]) & (groups[1:] == groups[:-1]) & (keys[1:] != 0)
            still_tied = np.append(same, False) | np.append(False, same)
            groups = np.cumsum(np.append(True, ~same))[still_tied]
            tied, depth = tied[still_tied], depth + _CHUNK
        return order


def number_spans(text: Bytes, starts: Positions, stops: Positions) -> tuple[Strings, Ids]:
    """Return the distinct strings among spans of `text`, and the number of each span's string."""
    slots = np.zeros(1 << (len(starts) * 5 // 4 + 1).bit_length(), np.uint32)
    ids, firsts = _number(_as_cells(text), starts, stops, slots)
    return Strings.from_spans(text, starts[firsts], stops[firsts]), ids


def _as_cells(text: Bytes) -> Cells:
    cells = np.empty(len(text) // 8 + 2, np.uint64)
    cells.view(np.uint8)[: len(text)] = text
    return cells


@inner_kernel
def _chunk(cells: Cells, start: int, stop: int) -> np.uint64:
    if start >= stop:
        return np.uint64(0)
    return np.uint64(read_bits(cells, 8 * start, 8 * min(stop - start, _CHUNK)))


@kernel
def _chunks(cells: Cells, starts: Positions, stops: Positions) -> Cells:
    chunks = np.empty(len(starts), np.uint64)
    for index in range(len(starts)):
        chunks[index] = _chunk(cells, starts[index], stops[index])
    return chunks


@kernel
def _number(cells: Cells, starts: Positions, stops: Positions, slots: Ids) -> tuple[Ids, Positions]:
    ids = np.empty(len(starts), np.uint32)
    firsts = np.empty(len(starts), np.int64)
    # A head is a string's length and first chunk, which is all of most words.
    heads = np.empty(len(starts), np.uint64)
    mask = np.uint64(len(slots) - 1)
    count = 0
    for span in range(len(starts)):
        start, length = starts[span], stops[span] - starts[span]
        head = _chunk(cells, start, start + length) | np.uint64(length) << np.uint64(56)
        code = head * _SCRAMBLE
        for at in range(start + _CHUNK, start + length, _CHUNK):
            code = (code ^ code >> np.uint64(32) ^ _chunk(cells, at, start + length)) * _SCRAMBLE
        slot = (code ^ code >> np.uint64(32)) * _SCRAMBLE >> np.uint64(32) & mask
        while slots[slot]:
            known = slots[slot] - np.uint64(1)
            if heads[known] == head and (
                length <= _CHUNK or _same(cells, start, length, starts, stops, firsts[known])
            ):
                break
            slot = slot + np.uint64(1) & mask
        else:
            heads[count], firsts[count] = head, span
            count += 1
            slots[slot] = count
        ids[span] = slots[slot] - 1
    return ids, firsts[:count]


@inner_kernel
def _same(
    cells: Cells, start: int, length: int, starts: Positions, stops: Positions, span: int
) -> bool:
    other, other_stop = starts[span], stops[span]
    for at in range(_CHUNK, length, _CHUNK):
        if _chunk(cells, start + at, start + length) != _chunk(cells, other + at, other_stop):
            return False
    return bool(other_stop - other == length)


@kernel
def _gather(text: Bytes, starts: Positions, offsets: Positions) -> Bytes:
    gathered = np.empty(offsets[-1], np.uint8)
    for index in range(len(starts)):
        end = offsets[index + 1] - 1
        shift = starts[index] - offsets[index]
        for at in range(offsets[index], end):
            gathered[np.uint64(at)] = text[np.uint64(at + shift)]
        gathered[end] = _NEWLINE
    return gathered
