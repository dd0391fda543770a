"""Finding listed words and parts of words, however a writer has stretched or decorated them.

A word is read as runs of one letter: `fuuuss` is f, u, s, of which u and s are doubled. A pattern
matches the same runs if they are doubled at least where its own are, so `ass` matches `asss` but
not `as`. An exception must be doubled in just the same places, so `niger` excuses no other word.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from nextword.kernels import inner_kernel, kernel, pinned
from nextword.text.characters import Bytes, code_point_at, encode
from nextword.text.phrases import DIGITS_AS_LETTERS
from nextword.text.strings import Strings

Flags = NDArray[np.bool_]
Table = NDArray[np.int32]

# Each letter of the patterns has a symbol. Whatever else is ASCII, as in `#tag_2's`, is an edge.
_OTHER_LETTER, _EDGE, _FIRST_LETTER = range(3)
_TWO_BYTE_CHARACTERS = 0x800
_NEWLINE, _STAR, _ZERO, _NINE = b"\n*09"
_SHARP_S = ord("ß")
_DOUBLED, _IS_EXCEPTION, _NEXT = range(3)


class WordPatterns:
    """`word` matches that word, `word*` any that begins so, and `*word*` any that holds it.

    A match does not count if it shares a letter with a match of one of the `exceptions`.
    """

    def __init__(self, patterns: Iterable[str], exceptions: Iterable[str] = ()) -> None:
        listed = list(patterns)
        lines = "\n".join([*listed, *exceptions, ""]).casefold().replace("ё", "е")
        letters = sorted(filter(str.isalpha, {*lines, *"oieastе"}))
        # Row 0 reads digits as edges, and row 1 as the letters that they look like.
        symbols = np.full((2, _TWO_BYTE_CHARACTERS), _OTHER_LETTER, np.uint8)
        symbols[:, :128] = _EDGE
        symbols[:, [*b"abcdefghijklmnopqrstuvwxyz"]] = _OTHER_LETTER
        symbols[:, [*map(ord, letters)]] = np.arange(len(letters)) + _FIRST_LETTER
        symbols[:, [_SHARP_S, ord("ё")]] = symbols[:, [ord("s"), ord("е")]]
        symbols[1, [*DIGITS_AS_LETTERS]] = symbols[1, [*DIGITS_AS_LETTERS.values()]]
        text = np.frombuffer(encode(lines), np.uint8)
        trie = np.zeros((len(lines) + lines.count("\n") + 1, symbols.max() + 2), np.int32)
        endings = np.zeros((lines.count("\n") + 1, 3), np.int32)
        _fill_trie(symbols, trie, endings, text, len(listed))
        self._tables = symbols, trie, endings

    def match(self, folded: str) -> bool:
        line = encode(folded.replace("\n", " ") + "\n")
        return bool(_match_lines(*self._tables, np.frombuffer(line, np.uint8), 1)[0])

    def match_each(self, folded: Strings) -> Flags:
        return _match_lines(*self._tables, folded.text, folded.size)


@kernel
def _fill_trie(
    symbols: Bytes, trie: Table, endings: Table, text: Bytes, pattern_count: int
) -> None:
    """A node is a row of children by symbol. Its last column starts a linked list of `endings`."""
    runs, doubled = np.empty(len(text) + 2, np.uint8), np.empty(len(text) + 2, np.uint8)
    at, nodes = 0, 1
    for ending in range(1, len(endings)):
        first = int(text[at] == _STAR)
        length, at, _ = _read_runs(symbols, 0, text, at, runs, doubled)
        node = 0
        for run in range(first, length - (text[at - 2] == _STAR)):
            if not trie[node, runs[run]]:
                trie[node, runs[run]] = nodes
                nodes += 1
            node = trie[node, runs[run]]
            endings[ending, _DOUBLED] = endings[ending, _DOUBLED] << 1 | doubled[run]
        endings[ending, _IS_EXCEPTION] = ending > pattern_count
        endings[ending, _NEXT], trie[node, -1] = trie[node, -1], ending


@pinned
@kernel
def _match_lines(symbols: Bytes, trie: Table, endings: Table, text: Bytes, count: int) -> Flags:
    flags = np.zeros(count, np.bool_)
    runs, doubled = np.empty(len(text) + 2, np.uint8), np.empty(len(text) + 2, np.uint8)
    at = 0
    for line in range(count):
        for digits_are_letters in range(2):
            length, end, digits = _read_runs(symbols, digits_are_letters, text, at, runs, doubled)
            flags[line] = _has_match(trie, endings, runs, doubled, length)
            # `45s` and `A55` are mostly digits, and mean what they say.
            if flags[line] or not 0 < 2 * digits < end - at - 1:
                break
        at = end
    return flags


@inner_kernel
def _read_runs(
    symbols: Bytes, row: int, text: Bytes, at: int, runs: Bytes, doubled: Bytes
) -> tuple[int, int, int]:
    """Read a line between two edges. Return its runs' count, the next line, and its digit count."""
    runs[0], doubled[0] = _EDGE, 0
    last = digits = code = 0
    while code != _NEWLINE:
        code, length = code_point_at(text, at)
        code, at = min(code, _TWO_BYTE_CHARACTERS - 1), at + length
        digits += (code >= _ZERO) & (code <= _NINE)
        symbol = symbols[np.uint64(row), np.uint64(code)]
        is_repeat = symbol == runs[np.uint64(last)]
        last += not is_repeat
        runs[np.uint64(last)] = symbol
        doubled[np.uint64(last)] = (is_repeat & (symbol != _EDGE)) | (code == _SHARP_S)
    return last + 1, at, digits


@inner_kernel
def _has_match(trie: Table, endings: Table, runs: Bytes, doubled: Bytes, length: int) -> bool:
    for start in range(length - 1):
        stop = _match_end(trie, endings, runs, doubled, start, length, False)
        if not stop:
            continue
        first, stop = start + (runs[start] == _EDGE), stop - (runs[stop - 1] == _EDGE)
        for other in range(stop):
            if _match_end(trie, endings, runs, doubled, other, length, True) > first:
                break
        else:
            return True
    return False


@inner_kernel
def _match_end(
    trie: Table,
    endings: Table,
    runs: Bytes,
    doubled: Bytes,
    start: int,
    length: int,
    is_exception: bool,
) -> int:
    """Return the end of the shortest pattern, or the longest exception, at `start`; or else 0."""
    node = stop = found = 0
    for run in range(start, length):
        node = trie[np.uint64(node), runs[np.uint64(run)]]
        if not node:
            break
        found = found << 1 | doubled[np.uint64(run)]
        ending = trie[np.uint64(node), -1]
        while ending:
            wanted = endings[ending, _DOUBLED]
            if endings[ending, _IS_EXCEPTION] == is_exception and found & wanted == wanted:
                if not is_exception:
                    return run + 1
                # The outermost letters may be doubled by the rest of a compound.
                if (found ^ wanted) & ((1 << run - start) - 2) == 0:
                    stop = run + 1
            ending = endings[ending, _NEXT]
    return stop
