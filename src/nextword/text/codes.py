"""The fast half of `secrets`: one pass that finds codes by their shape, and cues to look closer.

A chunk is a run of letters, digits and the symbols that keys and passwords hold. Its parts are the
runs of letters and digits, so a key is judged whole, though the tokenizer splits it at hyphens.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword.kernels import inner_kernel, kernel
from nextword.text.characters import DIGIT, LOWER, MARK, UPPER, Bytes, character_at
from nextword.text.strings import Strings

Spans = NDArray[np.int64]
"""A row for each: where it starts and stops in UTF-8 text, and its grade."""

# A code may be a product's name as well as a password. A secret is never a word. A cue is only a
# place where the name of a secret, or an account number, may start.
PLAIN, CUE, CODE, SECRET = range(4)

_SHORTEST_CODE, _SHORTEST_JOINED_CODE, _SHORTEST_KEY, _KEY_DIGITS = 6, 8, 20, 12
_YEAR_DIGITS = _GROUP_LENGTH = 4
_CUE_BYTES, _WINDOW, _SLOT_BITS = 4, 0xFFFFFFFF, 14
_SLOT_SHIFT = 8 * _CUE_BYTES - _SLOT_BITS
_SCRAMBLE = 0x9E3779B1
_SPACE, _HASH, _HYPHEN = b" #-"
_PASSWORD_SYMBOLS = tuple(b"!#$%&*@^~+=")

_BYTES = [bytes([byte]) for byte in range(256)]
_IN_CHUNK = np.array(
    [b.isalnum() or not b.isascii() or b[0] in (*_PASSWORD_SYMBOLS, *b"-_/") for b in _BYTES]
)
# Cues are matched in small letters, with a space for all other ASCII.
_SIMPLIFIED = np.array(
    [b.lower()[0] if b.isalpha() or not b.isascii() else _SPACE for b in _BYTES], np.uint8
)
# Whether a byte, after another, calls for a look at its chunk. In prose few do.
_STANDS_OUT = np.zeros((256, 256), np.bool_)
_STANDS_OUT[:, list(b"0123456789-")] = True
_STANDS_OUT[ord("a") : ord("z") + 1, ord("A") : ord("Z") + 1] = True


class Cues(NamedTuple):
    names: Strings
    """Simplified, and at least four bytes long."""
    slots: NDArray[np.bool_]
    """True at the hash of each name's first four bytes."""

    @staticmethod
    def of(names: Iterable[str]) -> "Cues":
        cased = (case(name).encode() for name in names for case in (str, str.title, str.upper))
        simplified = sorted({name.translate(_SIMPLIFIED.tobytes()) for name in cased})
        slots = np.zeros(1 << _SLOT_BITS, np.bool_)
        for name in simplified:
            slots[(int.from_bytes(name[:_CUE_BYTES]) * _SCRAMBLE & _WINDOW) >> _SLOT_SHIFT] = True
        return Cues(Strings.from_lines(b"\n".join([*simplified, b""])), slots)


@kernel
def find_codes_and_cues(text: Bytes, cues: Cues) -> Spans:
    # Memory that is never touched is never taken.
    spans = np.empty((len(text) + 1, 3), np.int64)
    count = judged_to = 0
    window = previous = _SPACE  # The text starts as if after a space.
    names, slots = cues
    for at in range(len(text)):
        byte = text[np.uint64(at)]
        window = (window << 8 | _SIMPLIFIED[byte]) & _WINDOW
        slot = np.uint64((window * _SCRAMBLE & _WINDOW) >> _SLOT_SHIFT)
        if slots[slot] and _has_name_at(text, at + 1 - _CUE_BYTES, names):
            spans[count, 0], spans[count, 1], spans[count, 2] = at + 1 - _CUE_BYTES, at + 1, CUE
            count += 1
        elif _STANDS_OUT[np.uint64(previous), byte] and at >= judged_to:
            start = judged_to = at
            while start > 0 and _IN_CHUNK[text[start - 1]]:
                start -= 1
            while judged_to < len(text) and _IN_CHUNK[text[judged_to]]:
                judged_to += 1
            grade = _grade_of_chunk(text, start, judged_to)
            spans[count, 0], spans[count, 1], spans[count, 2] = start, judged_to, grade
            count += grade != PLAIN
        previous = byte
    return spans[:count].copy()


@inner_kernel
def _has_name_at(text: Bytes, start: int, names: Strings) -> bool:
    for name in range(len(names.offsets) - 1):
        at, own, end = start, names.offsets[name], names.offsets[name + 1] - 1
        while own < end and at < len(text):
            if names.text[own] != (_SIMPLIFIED[text[at]] if at >= 0 else _SPACE):
                break
            at, own = at + 1, own + 1
        if own == end:
            return True
    return False


@inner_kernel
def _grade_of_chunk(text: Bytes, start: int, stop: int) -> int:
    grade, at = PLAIN, start
    parts = letters = digits = switches = group_length = 0
    is_in_groups, is_odd = True, False
    while at < stop:
        kind, length = character_at(text, at)
        if kind < DIGIT:
            at += length
            continue
        end, own_letters, own_digits, own_switches, flips = _measure_part(text, at, stop)
        size = own_letters + own_digits
        # `1080p` and `25000th` are numbers with a unit, and `#London2012` is meant to be seen.
        is_quantity = kind == DIGIT and own_switches == 1 and own_digits <= _YEAR_DIGITS + 1
        is_hashtag = at == start + 1 and text[start] == _HASH and own_switches <= 2
        if (own_switches or flips > 1) and size >= _SHORTEST_CODE and not is_hashtag:
            if own_switches and (size >= _SHORTEST_KEY or own_digits >= _KEY_DIGITS):
                return SECRET
            grade = grade if is_quantity and flips < 2 else CODE
        if parts:
            is_odd |= text[at - 1] in _PASSWORD_SYMBOLS
            is_odd |= switches > 0 and own_switches > 0 and switches + own_switches > 2
            is_year = own_letters == 0 and own_digits >= _YEAR_DIGITS
            is_odd |= is_year and letters > 0 and parts == 1 and end >= stop - 1
            is_in_groups &= size == group_length and text[at - 1] == _HYPHEN
        letters, digits = letters + own_letters, digits + own_digits
        parts, switches, group_length, at = parts + 1, switches + own_switches, size, end

    # `Xy!7q#Lm`, `Summer-2024` and `x7k-9q2p`, but not `20-year-old` or `H1N1-like`.
    is_mixed = is_odd and letters > 0 and digits > 0
    # `AB12C-DEFGH-34JKL` and `qwzx-plmk-vbnh-trfd`.
    is_in_groups &= letters > 0 and group_length >= _GROUP_LENGTH and parts > (2 if digits else 3)
    if is_in_groups or (is_mixed and stop - start >= _SHORTEST_JOINED_CODE):
        return CODE
    opens_iban = parts == 1 and letters == digits == 2 and switches == 1
    return CUE if opens_iban else grade


@inner_kernel
def _measure_part(text: Bytes, at: int, stop: int) -> tuple[int, int, int, int, int]:
    """Return its end, letters and digits, its switches between the two, and flips to capitals."""
    letters = digits = switches = flips = 0
    previous = character_at(text, at)[0]
    while at < stop:
        kind, length = character_at(text, at)
        if kind < MARK:
            break
        if kind >= DIGIT:
            letters += kind != DIGIT
            digits += kind == DIGIT
            switches += (kind == DIGIT) != (previous == DIGIT)
            flips += kind == UPPER and previous == LOWER
            previous = kind
        at += length
    return at, letters, digits, switches, flips
