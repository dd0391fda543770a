"""Millions of short strings in two arrays, which kernels can number, pick from and sort."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword.bits import Cells, read_bits
from nextword.kernels import inner_kernel, kernel
from nextword.simd import prefetch
from nextword.text.characters import Bytes, encode

Positions = NDArray[np.int64]
Ids = NDArray[np.uint32]

_NEWLINE = ord("\n")
_CHUNK = 7
_BATCH = 128
_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)


class Strings(NamedTuple):
    """String `i` is `text[offsets[i] : offsets[i + 1] - 1]`: a newline ends each one."""

    text: Bytes
    offsets: Positions

    @staticmethod
    def from_lines(lines: bytes | Bytes) -> "Strings":
        text = _read_only(np.frombuffer(lines, np.uint8))
        return Strings(text, np.concatenate(([0], np.flatnonzero(text == _NEWLINE) + 1)))

    @staticmethod
    def of(strings: Iterable[str]) -> "Strings":
        return Strings.from_lines(encode("".join(f"{string}\n" for string in strings)))

    @staticmethod
    def from_spans(text: Bytes, starts: Positions, stops: Positions) -> "Strings":
        offsets = np.concatenate(([0], np.cumsum(stops - starts + 1)))
        return Strings(_read_only(_gather(_read_only(text), starts, offsets)), offsets)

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

    def convert_by_script(self, function: Callable[[str], str]) -> "Strings":
        """Like `convert`, for very many strings. Python is far quicker on those that are ASCII."""
        is_ascii = np.maximum.reduceat(self.text, self.offsets[:-1]) < 0x80
        groups = np.flatnonzero(is_ascii), np.flatnonzero(~is_ascii)
        texts = [self.take(group).convert(function).text for group in groups]
        places = np.empty(self.size, np.int64)
        places[np.concatenate(groups)] = np.arange(self.size)
        return Strings.from_lines(np.concatenate(texts)).take(places)

    def distinct(self) -> tuple["Strings", Ids]:
        """Return each string once, in order of appearance, and where each went."""
        return number_spans(self.text, self.offsets[:-1], self.offsets[1:] - 1, repeats=2)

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


def number_spans(
    text: Bytes, starts: Positions, stops: Positions, repeats: int = 8
) -> tuple[Strings, Ids]:
    """Return the distinct strings among spans of `text`, and the number of each span's string.

    `repeats` is a guess at how often the average string occurs.
    """
    cells = _as_cells(text)
    # A small table, which may fit the processor's cache, is tried first.
    for room in (len(starts) // repeats, len(starts)):
        slots = np.zeros(1 << (room * 3 // 2 + 4).bit_length(), np.uint32)
        ids, firsts = _number(cells, starts, stops, slots)
        if len(ids) == len(starts):
            break
    return Strings.from_spans(text, starts[firsts], stops[firsts]), ids


def _read_only(text: Bytes) -> Bytes:
    # Numba would compile each kernel twice if some text could be written and some could not.
    view = text.view()
    view.flags.writeable = False
    return view


def _as_cells(text: Bytes) -> Cells:
    cells = np.empty(len(text) // 8 + 2, np.uint64)
    cells.view(np.uint8)[: len(text)] = text
    return cells


@inner_kernel
def _chunk(cells: Cells, start: int, stop: int) -> np.uint64:
    width = 8 * max(0, min(stop - start, _CHUNK))
    return np.uint64(read_bits(cells, 8 * min(start, stop), width))


@kernel
def _chunks(cells: Cells, starts: Positions, stops: Positions) -> Cells:
    chunks = np.empty(len(starts), np.uint64)
    for index in range(len(starts)):
        chunks[index] = _chunk(cells, starts[index], stops[index])
    return chunks


@kernel
def _number(cells: Cells, starts: Positions, stops: Positions, slots: Ids) -> tuple[Ids, Positions]:
    """Return each span's number and each number's first span; or nothing, if the slots fill up."""
    ids, room = np.empty(len(starts), np.uint32), len(slots) * 3 // 4 + 1
    firsts = np.empty(room, np.int64)
    # A head is a string's length and first two chunks, which is all of nearly every word.
    heads = np.empty((room, 2), np.uint64)
    coming, mask = np.empty((_BATCH, 3), np.uint64), np.uint64(len(slots) - 1)
    count = 0
    for span in range(len(starts)):
        place = span % _BATCH
        if place == 0:
            _hash_batch(cells, starts[span:], stops[span:], slots, heads, coming)
        start, stop = starts[span], stops[span]
        first, second, slot = coming[place, 0], coming[place, 1], coming[place, 2]
        is_long = stop - start > 2 * _CHUNK
        while slots[slot]:
            known = slots[slot] - np.uint64(1)
            if (heads[known, 0] == first) & (heads[known, 1] == second) and (
                not is_long or _same(cells, start, stop, starts, stops, firsts[known])
            ):
                break
            slot = slot + np.uint64(1) & mask
        else:
            if count == room:
                return ids[:0], firsts[:0]
            heads[count, 0], heads[count, 1], firsts[count] = first, second, span
            count += 1
            slots[slot] = count
        ids[span] = slots[slot] - 1
    return ids, firsts[:count]


@inner_kernel
def _hash_batch(
    cells: Cells, starts: Positions, stops: Positions, slots: Ids, heads: Cells, coming: Cells
) -> None:
    """Note the head and the slot of the first spans, and start loading what they will look up."""
    size, mask = min(len(coming), len(starts)), np.uint64(len(slots) - 1)
    for span in range(size):
        start, stop = starts[span], stops[span]
        first = _chunk(cells, start, stop) | np.uint64(stop - start) << np.uint64(56)
        second = _chunk(cells, start + _CHUNK, stop)
        code, at = _mix(first * _SCRAMBLE, second), start + 2 * _CHUNK
        while at < stop:
            code, at = _mix(code, _chunk(cells, at, stop)), at + _CHUNK
        coming[span, 0], coming[span, 1] = first, second
        coming[span, 2] = code >> np.uint64(32) & mask
    for span in range(size):
        known = slots[coming[span, 2]]
        prefetch(heads[known - (known > 0)])


@inner_kernel
def _mix(code: np.uint64, chunk: np.uint64) -> np.uint64:
    return (code ^ code >> np.uint64(32) ^ chunk) * _SCRAMBLE


@inner_kernel
def _same(
    cells: Cells, start: int, stop: int, starts: Positions, stops: Positions, span: int
) -> bool:
    other, other_stop = starts[span], stops[span]
    for at in range(0, stop - start, _CHUNK):
        if _chunk(cells, start + at, stop) != _chunk(cells, other + at, other_stop):
            return False
    return bool(other_stop - other == stop - start)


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
