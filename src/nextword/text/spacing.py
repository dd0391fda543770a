"""Where spaces go around a word, and whether the letters after a cursor belong to it."""

import re
from difflib import SequenceMatcher

from nextword.text.characters import fold

CLOSING_MARKS = ".,;:!?)%"
"""The plain punctuation that follows a word without a space."""
JOINING_MARKS = "-/—–"
"""Straight after a word, these have no space on either side."""

_CLOSING, _JOINING = re.escape(CLOSING_MARKS + "…]}”’"), re.escape(JOINING_MARKS)
# A straight quote opens where it follows a space or another opener, and closes elsewhere.
_AWAITS_WORD = re.compile(rf"""(?:(?:\A|[\s(\[{{„‚¿¡—–])["'“‘«»*]*|\S[{_JOINING}])\Z""")
_TWO_WAY_QUOTE = """["'»“]"""
_CLINGS_LEFT = re.compile(
    rf"""[{_CLOSING}/—–]|{_TWO_WAY_QUOTE}(?!\w)|-\w|'(?:s|d|m|t|ll|re|ve)(?!\w)""", re.IGNORECASE
)
_SINGLE_QUOTED = r"(?<![\w.,!?])['‘](?=\w)(?!\d)(?:[^'’‘\n]|(?<=\w)['’](?=\w))*"
_OPEN_QUOTE = re.compile(rf"{_SINGLE_QUOTED}\Z")
_TAILS = re.compile(r"['’]?\w+(?:['’]\w+)*"), re.compile(r"\w+")
_LOOK_BACK, _LONGEST_TAIL = 8, 64
_LETTERS_FOR_A_SLIP = 3


def awaits_word(before: str) -> bool:
    """Tell whether a word can follow this text without a space."""
    return _AWAITS_WORD.search(before[-_LOOK_BACK:]) is not None


def clings_left(after: str) -> bool:
    """Tell whether this text can follow a word without a space."""
    return _CLINGS_LEFT.match(after) is not None


def has_open_quote(before: str) -> bool:
    """Tell whether the line has opened a single quote, so that an apostrophe may close it."""
    return _OPEN_QUOTE.search(before) is not None


def script_patterns() -> dict[str, str]:
    """Return the rules for what is typed after a taken word, as JavaScript regular expressions.

    They need the flags `iu`. `clings` matches typed text to which the word's space gives way. A
    lone quote may open or close, so `closesQuote` decides it, from the line that ends in it.
    """
    quoted = [rf"{_SINGLE_QUOTED}'", r'(?<![\w.,!?])"(?=\S)[^"]*"', "„[^“]*“", "«[^»]*»"]
    apart = rf"{_TWO_WAY_QUOTE}\Z|[{_JOINING}]\s"
    patterns = {
        "clings": rf"\A(?!{apart})(?:\s|{_CLINGS_LEFT.pattern})",
        "closesQuote": rf"(?:{'|'.join(quoted)})\Z",
        "awaitsWord": _AWAITS_WORD.pattern,
        "clingsLeft": rf"\A(?:{_CLINGS_LEFT.pattern})",
        "openQuote": _OPEN_QUOTE.pattern,
    }
    return {name: script_pattern(pattern) for name, pattern in patterns.items()}


def script_pattern(pattern: str) -> str:
    # JavaScript's `\w` is ASCII alone, and in a class it must be spelled without brackets.
    spellings = {r"[\w": r"[\p{L}\p{N}_", r"\w": r"[\p{L}\p{N}_]", r"\A": "^", r"\Z": "$"}
    for python, script in spellings.items():
        pattern = pattern.replace(python, script)
    return pattern


def letters_after(after: str) -> str:
    """Return the part of a word that a text starts with."""
    match = _TAILS[0].match(after, 0, _LONGEST_TAIL)
    return match[0] if match else ""


def rest_of_word(typed: str, word: str, after: str) -> str:
    """Return the start of `after` if it is the rest of `word`, of which `typed` is the start.

    So `ow` is the rest of `tomorrow` at `tomor|ow`, but at `mu|to go`, `to` is the next word.
    In doubt the letters are taken for the next word, so that none is lost.
    """
    for pattern in _TAILS if typed else ():
        match = pattern.match(after, 0, _LONGEST_TAIL)
        if match and _is_same_word(fold(typed), fold(match[0]), fold(word.partition(" ")[0])):
            return match[0]
    return ""


def _is_same_word(head: str, tail: str, word: str) -> bool:
    if word == tail:  # At `m|to go`, the `m` begins a word of its own, and is no slip for `to`.
        return False
    joined = head + tail
    if word.startswith(joined) or sorted(word) == sorted(joined):
        return True
    if word.endswith(tail) and len(word) > len(head):
        return True
    changes = SequenceMatcher(None, joined, word).get_opcodes()
    slips = sum(max(b - a, d - c) for kind, a, b, c, d in changes if kind != "equal")
    return slips <= len(tail) // _LETTERS_FOR_A_SLIP
