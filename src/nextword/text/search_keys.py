"""The key by which a word is found when it is not typed just as it is spelled.

`fold` tells words apart: `maßen` is not `massen`. A search key only finds them, and leaves out what
people skip, what capitals lose, and what an input method has not put together yet.
"""

import unicodedata

from nextword.text.characters import fold

# Greek capitals lose their accents, and Hebrew, Arabic and Syriac mostly go without vowels.
_OPTIONAL_MARKS = ((0x0370, 0x03FF), (0x0590, 0x08FF), (0x1F00, 0x1FFF), (0xFB1D, 0xFDFF))
_HANGUL = ((0x1100, 0x11FF), (0x3131, 0x318E), (0xAC00, 0xD7A3))
# Turkish `ı` shares its capital with `i`. Then come a dot above, the tatweel and the two joiners.
_RESPELLED = {"ı": "i", "\u0307": "", "\u0640": "", "\u200c": "", "\u200d": ""}
_WITHOUT_OWN_CAPITAL = "ßµſŉև"

LOOSE_RANGES = (
    *_OPTIONAL_MARKS,
    *_HANGUL,
    *((ord(letter), ord(letter)) for letter in (*_RESPELLED, *_WITHOUT_OWN_CAPITAL, "İ")),
)
"""The first and last code points of all the characters whose key may differ from their fold."""
LOOSE_LETTERS = "".join(f"{chr(first)}-{chr(last)}" for first, last in LOOSE_RANGES)
"""The same, for a character class."""

# Unicode takes these vowels as single letters, but each is typed as two.
_TWO_KEY_VOWELS = {
    "WA": "O-A", "WAE": "O-AE", "OE": "O-I", "WEO": "U-EO", "WE": "U-E", "WI": "U-I", "YI": "EU-I",
}  # fmt: skip


def search_key(text: str) -> str:
    """Return the key of a word, or of its beginning, which is the beginning of the word's key.

    >>> search_key("Maßen"), search_key("كِتَاب"), search_key("학교").startswith(search_key("하"))
    ('massen', 'كتاب', True)
    """
    folded = fold(text)
    return folded if folded.isascii() else folded.translate(_KEYS)


def is_being_composed(typed: str) -> bool:
    """Tell whether the next key may change the last character, as in a Korean syllable."""
    return _is_in(ord(typed[-1]), _HANGUL)


class _Keys(dict[int, str]):
    """A table for `str.translate` that fills itself, since Hangul alone has 11,172 syllables."""

    def __missing__(self, code: int) -> str:
        letter = chr(code)
        if _is_in(code, _HANGUL):
            key = "".join(map(_hangul_keys, unicodedata.normalize("NFKD", letter)))
        elif _is_in(code, _OPTIONAL_MARKS):
            parts = unicodedata.normalize("NFKD", letter)
            key = "".join(part for part in parts if not unicodedata.combining(part)).casefold()
        else:
            key = letter.casefold() if letter in _WITHOUT_OWN_CAPITAL else letter
        self[code] = key
        return key


_KEYS = _Keys(str.maketrans(_RESPELLED))


def _is_in(code: int, ranges: tuple[tuple[int, int], ...]) -> bool:
    return any(first <= code <= last for first, last in ranges)


def _hangul_keys(jamo: str) -> str:
    """Return the keys that type a letter. A final consonant may yet open the next syllable."""
    _, place, name = unicodedata.name(jamo).replace("JONGSEONG", "CHOSEONG").split(" ", 2)
    parts = _TWO_KEY_VOWELS.get(name, name).split("-")
    try:
        return "".join(unicodedata.lookup(f"HANGUL {place} {part}") for part in parts)
    except KeyError:  # An archaic letter.
        return jamo
