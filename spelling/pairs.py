"""Lists of real misspellings, and the part of them that is kept out of all fitting."""

import re
import zlib
from collections.abc import Iterable
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

_PLAIN_WORD = re.compile(r"[a-z]+(?:'[a-z]+)?")
_HELD_OUT_ONE_IN = 5


class Pair(NamedTuple):
    typed: str
    meant: str

    @property
    def is_held_out(self) -> bool:
        """It depends on the right word alone, so no list teaches a word that another tests."""
        return zlib.crc32(self.meant.encode()) % _HELD_OUT_ONE_IN == 0


def read_pairs(path: Path) -> list[Pair]:
    """Read lines of `wrong->right`. Those with several right words are left out."""
    lines = (line.partition("->") for line in path.read_text("utf-8").splitlines())
    return _plain((typed, meant) for typed, _, meant in lines)


def codespell_pairs() -> list[Pair]:
    """Return slips from source code and its documentation: mostly those of quick typing."""
    return read_pairs(_installed("codespell", "codespell_lib/data/dictionary.txt"))


def nlpaug_pairs() -> list[Pair]:
    """Return misspellings that are mostly by sound, often several edits from the word."""
    text = _installed("nlpaug", "nlpaug/res/word/spelling/spelling_en.txt").read_text("utf-8")
    rows = filter(None, map(str.split, text.splitlines()))
    return _plain((typed, meant) for meant, *misspellings in rows for typed in misspellings)


def _installed(package: str, path: str) -> Path:
    return Path(str(distribution(package).locate_file(path)))


def _plain(pairs: Iterable[tuple[str, str]]) -> list[Pair]:
    lowered = {Pair(typed.lower(), meant.lower()) for typed, meant in pairs}
    return sorted(
        pair
        for pair in lowered
        if pair.typed != pair.meant and all(map(_PLAIN_WORD.fullmatch, pair))
    )
