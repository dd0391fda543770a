"""Families of substring rules that follow from a keyboard or an alphabet, and so need no examples.

A rule is a pair: the letters that were meant, and those that were typed. All rules of a family have
one probability, which is fitted.
"""

import itertools
from collections.abc import Iterable, Iterator

Rule = tuple[str, str]

DIGRAPHS = {"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa", "ø": "oe", "æ": "ae", "œ": "oe"}
"""How these letters are written on a keyboard that lacks them."""

_QWERTY = "qwertyuiop asdfghjkl zxcvbnm"
_KEYBOARDS = {
    "de": "qwertzuiopü asdfghjklöä yxcvbnm",
    "fi": "qwertyuiopå asdfghjklöä zxcvbnm",
    "sv": "qwertyuiopå asdfghjklöä zxcvbnm",
    "fr": "azertyuiop qsdfghjklm wxcvbn",
    "es": "qwertyuiop asdfghjklñ zxcvbnm",
    "ru": "йцукенгшщзхъ фывапролджэ ячсмитьбю",
    "uk": "йцукенгшщзхї фівапролджє ячсмитьбю",
    "el": ";ςερτυθιοπ ασδφγηξκλ ζχψωβνμ",
}
_VOWELS = ("aeiouy", "аеиоя")
_SOUNDS = {
    "en": (
        "f ff ph gh ugh, k c ck ch q que, kw qu, s ss c sc ps ce se, z s se ze, x ks cks cs cc,"
        "sh ti ci ssi ch s, ch tch t, j g dg dge ge, n kn gn pn, m mb mn, r wr rh, w wh, h wh,"
        "t ed ght, ee ea ie ei y ey, ay ai ei ey eigh a, i igh y ie, o oa ow ough oe,"
        "oo u ew ue ou ough ui, u ou au, aw au augh ough o, ow ou, oy oi, er ur ir or ar our re,"
        "le el al ul, shun tion sion cian, cher ture, ite ight, ate aight eight,"
        "^s ^ps, ^n ^kn ^gn ^pn, ^r ^wr, ^f ^ph, ^k ^c ^ch"
    ),
    "de": "f v ph, k ck ch c, z tz ts, i ie ih y, e ä eh, eu äu, ei ai, t d dt th, x chs ks, p b",
    "ru": "е э, и ы, з с, д т, б п, в ф, г к, ж ш, ш щ, ь ъ, тся ться ца",
}


def rule_families(language: str) -> dict[str, set[Rule]]:
    """Return the rules for a language, by the name of their family."""
    neighbours = set(_neighbouring_keys(_KEYBOARDS.get(language, _QWERTY)))
    return {
        "digraph": set(DIGRAPHS.items()),
        "vowel": _within(_VOWELS),
        "neighbour": neighbours,
        "extra_neighbour": {(a, both) for a, b in neighbours for both in (a + b, b + a)},
        "sound": _within(group.split() for group in _SOUNDS.get(language, "").split(",")),
    }


def _neighbouring_keys(keyboard: str) -> Iterator[Rule]:
    # Each row lies half a key to the right of the one above.
    rows = enumerate(keyboard.split())
    keys = [(key, x + y / 2, y) for y, row in rows for x, key in enumerate(row)]
    for (a, ax, ay), (b, bx, by) in itertools.permutations(keys, 2):
        if abs(ax - bx) <= 1 and abs(ay - by) <= 1:
            yield a, b


def _within(groups: Iterable[Iterable[str]]) -> set[Rule]:
    return {rule for group in groups for rule in itertools.permutations(group, 2)}
