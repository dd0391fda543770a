"""Capitals and small letters, by the rules of a language.

Python has Unicode's default mappings. This adds the tailorings of Unicode's SpecialCasing.txt and
of CLDR's casing transforms: Turkic dotted and dotless i, Dutch IJ, and Greek capitals.
"""

import re
import unicodedata
from typing import NamedTuple

from nextword.text.shapes import CAPITALS, NO_SHAPE, SMALL

_GREEK = "[\u0370-\u03ff\u1f00-\u1fff]"
_ACCENTS = "[\u0300\u0301\u0313\u0314\u0342]+"
# An accent on the first of two vowels keeps them apart. In capitals a diaeresis has to do that.
_PARTED_VOWELS = "((?:[ΑΕΟΥ]\u0301(?=Ι)|[ΑΕΗΟ]\u0301(?=Υ)).)(?!\u0308)"
_GREEK_ACCENTS = f"([Α-Ω]\u0308?){_ACCENTS}"
_GREEK_OR = "ή"


class CaseRules(NamedTuple):
    pairs: tuple[tuple[str, str], ...] = ()
    """Small letters whose capital, or capitals at a word's start, are not the default ones."""

    def upper(self, word: str) -> str:
        for small, capital in self.pairs:
            word = word.replace(small, capital)
        capitals = word.upper()
        if word == _GREEK_OR or word.isascii() or not re.search(_GREEK, word):
            return capitals
        parts = re.sub(_PARTED_VOWELS, "\\1\u0308", unicodedata.normalize("NFD", capitals))
        return unicodedata.normalize("NFC", re.sub(_GREEK_ACCENTS, r"\1", parts))

    def lower(self, word: str) -> str:
        for small, capital in self.pairs:
            word = word.replace(capital, small)
        return word.replace("İ", "i").lower()

    def capitalise(self, word: str) -> str:
        for small, capital in self.pairs:
            if word.startswith(small):
                return capital + word[len(small) :]
        return word[:1].title() + word[1:]

    def reshape(self, word: str, shape: int) -> str:
        if shape == NO_SHAPE:
            return word
        if shape == CAPITALS:
            return self.upper(word)
        return self.lower(word) if shape == SMALL else self.capitalise(self.lower(word))


DEFAULT = CaseRules()
TURKIC = CaseRules((("i", "İ"), ("ı", "I")))
DUTCH = CaseRules((("ij", "IJ"),))

_BY_LANGUAGE = {"tr": TURKIC, "az": TURKIC, "nl": DUTCH}
_TELLTALES = {TURKIC: re.compile("[ıİ]"), DUTCH: re.compile("IJ[a-z]")}
_LEAST_TELLTALES_PER_WORD = 0.01


def rules_for(language: str) -> CaseRules:
    return _BY_LANGUAGE.get(language, DEFAULT)


def rules_shown_by(words: str) -> CaseRules:
    """Return the rules that the spellings of a text of unknown language follow."""
    least = _LEAST_TELLTALES_PER_WORD * len(words.split())
    shown = (rules for rules, sign in _TELLTALES.items() if len(sign.findall(words)) > least)
    return next(shown, DEFAULT)
