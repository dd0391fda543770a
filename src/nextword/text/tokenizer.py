"""The rules that split text into tokens, for training, typing, evaluation and the report alike."""

import numpy as np
from numpy.typing import NDArray

from nextword.kernels import inner_kernel, kernel
from nextword.text.characters import (
    APOSTROPHE,
    DIGIT,
    LOWER,
    MARK,
    SPACE,
    Bytes,
    character_at,
    encode,
    fold,
)

# Markers have these ids in every vocabulary. No text yields their spelling, since `<` is a token.
MARKERS = ("<unk>", "<s>", "</s>", "<number>", "<url>", "<email>", "<handle>")
UNKNOWN, START, END, NUMBER, URL, EMAIL, HANDLE = range(len(MARKERS))
# The other kinds of token stand for their own text.
WORD, PUNCTUATION, NO_TOKEN = range(len(MARKERS), len(MARKERS) + 3)

# Cleaning leaves these behind: the unknown word in place of a word, and a space that remembers
# that the punctuation which stood there was not of the kinds inside a sentence.
GAP, LOST_STOP = "\uffff", "\x1f"
INSIDE_SENTENCE = tuple(b",;-&/")
_GAP_BYTES = tuple(GAP.encode())

INNER_MARKS = "\xb7\u0387\u055f\u05f3\u05f4\u2027"
"""Between letters these belong to the word, as in Unicode's word boundaries: `col·legi`."""
_INNER_MARKS = tuple(int.from_bytes(mark.encode()) for mark in INNER_MARKS)

MAX_WORD_BYTES = 128
_MAX_ADDRESS_BYTES = 96
_MAX_REPEATS = 3
_LONGEST_PART = 2

_NEWLINE, _HASH, _PLUS, _COMMA, _HYPHEN, _DOT, _SLASH, _COLON, _AT = b"\n#+,-./:@"
_SPACE, _A, _Z = b" az"
_LOWER_CASE_BIT = 0x20
_WWW, _SCHEME_END = int.from_bytes(b"www."), int.from_bytes(b"://")
_DOMAINS = tuple(int.from_bytes(name) for name in (b".com", b".org", b".net", b".edu", b".gov"))
_ENDS_SENTENCE_OR_BRACKET = tuple(b".,;:!?)]}>\"'")


def tokenize(text: str) -> list[str]:
    """Return the tokens that a model sees in `text`: folded, with markers for numbers and such."""
    folded = encode(fold(text))
    return [
        MARKERS[kind] if kind < WORD else folded[start:stop].decode("utf-8", "surrogatepass")
        for kind, start, stop in token_spans(np.frombuffer(folded, np.uint8)).tolist()
    ]


@kernel
def token_spans(text: Bytes) -> NDArray[np.int64]:
    """Return a row for each token of UTF-8 text: its kind, and where it starts and stops."""
    spans = np.empty((len(text), 3), np.int64)
    count = 0
    kind, start, stop, at = next_token(text, count)
    while kind != NO_TOKEN:
        spans[count, 0], spans[count, 1], spans[count, 2] = kind, start, stop
        count += 1
        kind, start, stop, at = next_token(text, at)
    return spans[:count]


@inner_kernel
def next_token(text: Bytes, at: int) -> tuple[int, int, int, int]:
    """Return the kind, start and stop of the first token from `at` on, and where to go on."""
    # Most tokens are plain letters between spaces, to which no other rule applies.
    start = stop = at + (at < len(text) and text[np.uint64(at)] == _SPACE)
    limit = min(len(text) - 1, start + MAX_WORD_BYTES)
    while stop < limit and _A <= text[np.uint64(stop)] | _LOWER_CASE_BIT <= _Z:
        stop += 1
    if stop > start and text[np.uint64(stop)] == _SPACE:
        return WORD, start, stop, stop
    return _any_token(text, start)


@inner_kernel
def _any_token(text: Bytes, at: int) -> tuple[int, int, int, int]:
    kind, length = character_at(text, at)
    while kind == SPACE or kind == MARK:  # noqa: SIM109
        if length == 0:
            return NO_TOKEN, at, at, at
        if text[np.uint64(at)] == _NEWLINE:
            return END, at, at + 1, at + 1
        at += length
        kind, length = character_at(text, at)

    lead = text[np.uint64(at)]
    tagged = (lead == _HASH or lead == _AT) and character_at(text, at + 1)[0] > MARK  # noqa: SIM109
    if kind > MARK or tagged:
        kind, stop = _word(text, at + tagged)
        if lead == _AT:
            kind = HANDLE
        elif _joins_address(text, stop) or _ascii_at(text, stop, 3) == _SCHEME_END:
            kind, stop = _address(text, at, kind, stop)
            if kind == WORD and text[stop] == _DOT:
                stop = max(stop, _dotted_abbreviation(text, at))
        if kind >= WORD and stop - at > MAX_WORD_BYTES:
            kind = UNKNOWN
        return kind, at, stop, stop

    if length == 3 and (lead, text[at + 1], text[at + 2]) == _GAP_BYTES:
        return UNKNOWN, at, at + length, at + length

    # `!!!!!!` says no more than `!!!`.
    stop = at + length
    while length == 1 and kind != APOSTROPHE and stop < len(text) and text[stop] == lead:
        stop += 1
    return PUNCTUATION, at, min(stop, at + max(length, _MAX_REPEATS)), stop


@inner_kernel
def _word(text: Bytes, at: int) -> tuple[int, int]:
    """Return the kind and end of a run of letters and digits, as in `don't` and `1,000.5`."""
    highest = MARK
    while True:
        kind, length = character_at(text, at)
        if kind >= MARK:
            highest = max(highest, kind)
        elif kind == SPACE or not _is_inside_word(text, at, highest):
            break
        at += length
    return (WORD if highest >= LOWER else NUMBER if highest == DIGIT else PUNCTUATION), at


@inner_kernel
def _is_inside_word(text: Bytes, at: int, highest: int) -> bool:
    kind, length = character_at(text, at)
    following = character_at(text, at + length)[0]
    if kind == APOSTROPHE:
        return following >= LOWER
    if length > 1:
        mark = 0
        for index in range(at, at + length):
            mark = mark << 8 | text[index]
        return highest >= LOWER and following >= LOWER and mark in _INNER_MARKS
    return highest == DIGIT and following == DIGIT and text[at] in (_DOT, _COMMA, _COLON)


@inner_kernel
def _dotted_abbreviation(text: Bytes, start: int) -> int:
    """Return the end of an abbreviation such as `p.m.`, `U.S` or `Ph.D.`, or else `start`.

    Parts of two letters need a part of one and a last dot, or `it.So` would be taken for one.
    """
    at = stop = start
    parts = singles = 0
    while True:
        end, letters = _word(text, at)[1], 0
        while at < end:
            kind, length = character_at(text, at)
            letters += 1 if kind >= LOWER else 0 if kind == MARK else _LONGEST_PART + 1
            at += length
        if not 0 < letters <= _LONGEST_PART:
            return stop
        parts, singles = parts + 1, singles + (letters == 1)
        if at == len(text) or text[at] != _DOT:
            return at if singles == parts > 1 else stop
        at += 1
        if parts > 1 and singles:
            stop = at
        if character_at(text, at)[0] < LOWER:
            return stop


@inner_kernel
def _joins_address(text: Bytes, at: int) -> bool:
    if at >= len(text):
        return False
    byte = text[np.uint64(at)]
    joins = (byte == _DOT) | (byte == _HYPHEN) | (byte == _PLUS) | (byte == _AT)
    return bool(joins) and character_at(text, at + 1)[0] > MARK


@inner_kernel
def _address(text: Bytes, start: int, word_kind: int, word_stop: int) -> tuple[int, int]:
    """Return the kind and end of the address that starts with this word, else the word's own."""
    at, last_dot, at_sign = word_stop, -1, -1
    while at - start < _MAX_ADDRESS_BYTES and _joins_address(text, at):
        if text[at] == _DOT:
            last_dot = at
        elif text[at] == _AT:
            at_sign = at
        at = _word(text, at + 1)[1]
    if last_dot > at_sign >= 0:
        return EMAIL, at

    ending = at - last_dot if last_dot >= 0 else 0
    has_path = ending > 2 and word_kind == WORD and _ascii_at(text, at, 1) == _SLASH
    if not (
        has_path
        or (ending == 4 and _ascii_at(text, last_dot, 4) in _DOMAINS)
        or _ascii_at(text, start, 4) == _WWW
        or _ascii_at(text, word_stop, 3) == _SCHEME_END
    ):
        return word_kind, word_stop
    stop = at
    if _ascii_at(text, at, 1) in (_SLASH, _COLON):
        kind, length = character_at(text, at)
        while kind != SPACE:
            if text[at] not in _ENDS_SENTENCE_OR_BRACKET:
                stop = at + length
            at += length
            kind, length = character_at(text, at)
    return URL, stop


@inner_kernel
def _ascii_at(text: Bytes, at: int, count: int) -> int:
    """Return `count` bytes as one number, in lower case, or 0 if a space or the end comes first."""
    if at + count > len(text):
        return 0
    number = 0
    for index in range(at, at + count):
        byte = text[np.uint64(index)]
        if byte <= _LOWER_CASE_BIT:
            return 0
        number = number << 8 | byte | _LOWER_CASE_BIT
    return number
