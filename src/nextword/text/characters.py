"""What each character is to the tokenizer, and which spellings count as the same word."""

import re
import unicodedata

import numpy as np
from numpy.typing import NDArray

from nextword.kernels import inner_kernel

Bytes = NDArray[np.uint8]

# Kinds from MARK up continue a word, and kinds from LOWER up are letters.
SPACE, SYMBOL, APOSTROPHE, MARK, UNDERSCORE, DIGIT, LOWER, UPPER = range(8)

_APOSTROPHES = "'’‘‛ʼ`´"
_QUOTES = "“”„‟"
# Soft hyphens, joiners, direction marks, variation selectors and ligatures are about drawing.
_DRAWING = re.compile("[\xad\u200c-\u200f\u202a-\u202e\u2060\ufe00-\ufe0f\ufeff\ufb00-\ufb06]")
# But from Arabic to Sinhala, a joiner or non-joiner is part of a word's spelling.
_SPELLED_JOINER = re.compile("(?<=[\u0620-\u0dff])[\u200c\u200d](?=[\u0620-\u0dff])")
_TABLED = 0x20000
_LAST_IDEOGRAPH = 0x3FFFF


def tidy(text: str) -> str:
    """Return `text` with one style of apostrophe, quote and accent, in the writer's case."""
    if text.isascii():
        return text.replace("`", "'")
    for apostrophe in _APOSTROPHES[1:]:
        text = text.replace(apostrophe, "'")
    for quote in _QUOTES:
        text = text.replace(quote, '"')
    return unicodedata.normalize("NFC", _DRAWING.sub(_as_spelled, text))


def _as_spelled(match: re.Match[str]) -> str:
    if match[0].isalpha():
        return unicodedata.normalize("NFKC", match[0])
    return match[0] if _SPELLED_JOINER.match(match.string, match.start()) else ""


def fold(text: str) -> str:
    """Return the form that tells one word from another: tidy, and in small letters.

    It keeps `ß` and the final `ς`. `search_key` is the looser form by which words are found.
    """
    small = text.lower()
    return small.replace("`", "'") if small.isascii() else tidy(small.replace("i\u0307", "i"))


def encode(text: str) -> bytes:
    """Return UTF-8 for kernels. Half an emoji, as a browser may send it, becomes a symbol."""
    return text.encode("utf-8", "surrogatepass")


def _tabulate_kinds() -> Bytes:
    names = "".join(map(unicodedata.category, map(chr, range(_TABLED)))).encode()
    category = np.frombuffer(names, "S2")
    family = np.frombuffer(names, "S1")[::2]
    kinds = np.full(_TABLED, SYMBOL, np.uint8)
    kinds[(family == b"Z") | (category == b"Cc")] = SPACE
    kinds[(family == b"M") | (category == b"Cf")] = MARK
    kinds[family == b"N"] = DIGIT
    kinds[family == b"L"] = LOWER
    kinds[(category == b"Lu") | (category == b"Lt")] = UPPER
    kinds[[ord(apostrophe) for apostrophe in _APOSTROPHES]] = APOSTROPHE
    kinds[ord("_")] = UNDERSCORE
    kinds[ord("\u200b")] = SPACE
    return kinds


_KINDS = _tabulate_kinds()


@inner_kernel
def character_at(text: Bytes, at: int) -> tuple[int, int]:
    """Return the kind and the length in bytes of a UTF-8 character. The end reads as a space."""
    if at >= len(text):
        return SPACE, 0
    lead = text[np.uint64(at)]
    if lead < 0x80:
        return _KINDS[lead], 1
    return _wide_character_at(text, at)


@inner_kernel
def code_point_at(text: Bytes, at: int) -> tuple[int, int]:
    """Return the code point of a UTF-8 character, and its length in bytes."""
    lead = int(text[at])
    if lead < 0x80:
        return lead, 1
    length = min(2 + (lead >= 0xE0) + (lead >= 0xF0), len(text) - at)
    code = lead & (0x7F >> length)
    for following in range(at + 1, at + length):
        code = code << 6 | int(text[following]) & 0x3F
    return code, length


@inner_kernel
def _wide_character_at(text: Bytes, at: int) -> tuple[int, int]:
    code, length = code_point_at(text, at)
    if code < _TABLED:
        return _KINDS[code], length
    return (LOWER if code <= _LAST_IDEOGRAPH else SPACE), length
