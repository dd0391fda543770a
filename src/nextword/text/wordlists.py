"""Reading the word lists in `lists/`."""

import functools
import itertools
from pathlib import Path

LISTED_LANGUAGES = ("en", "de", "fi", "ru")


@functools.cache
def word_list(name: str) -> frozenset[str]:
    """Return the words of `lists/NAME.txt`.

    A line holds words, or "stems + endings" for every stem with every ending; `-` is no ending.
    """
    words: set[str] = set()
    for line in _read(name).casefold().splitlines():
        parts = [part.split() for part in line.partition("#")[0].split("+")]
        words.update("".join(pieces).replace("-", "") for pieces in itertools.product(*parts))
    return frozenset(words)


@functools.cache
def sections(name: str) -> dict[str, list[str]]:
    """Return the lines under each `[heading]` of `lists/NAME.txt`, without comments."""
    found: dict[str, list[str]] = {}
    lines: list[str] = []
    for line in _read(name).splitlines():
        if line.startswith("["):
            lines = found.setdefault(line.strip("[]"), [])
        elif line and not line.startswith("#"):
            lines.append(line)
    return found


def _read(name: str) -> str:
    return (Path(__file__).parent / "lists" / f"{name}.txt").read_text(encoding="utf-8")
