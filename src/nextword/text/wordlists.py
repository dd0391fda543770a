"""Reading the word lists in `lists/`."""

import functools
import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path

LISTED_LANGUAGES = ("en", "de", "fi", "ru")


@functools.cache
def word_list(name: str) -> frozenset[str]:
    """Return the words of `lists/NAME.txt`."""
    return frozenset(spell_out(sections(name)[""]))


@functools.cache
def sections(name: str) -> dict[str, list[str]]:
    """Return the lines under each `[heading]` of `lists/NAME.txt`, and under "" those above."""
    text = (Path(__file__).parent / "lists" / f"{name}.txt").read_text(encoding="utf-8")
    lines: list[str] = []
    found = {"": lines}
    for line in text.casefold().splitlines():
        if line.startswith("["):
            lines = found.setdefault(line.strip("[]"), [])
        elif content := line.partition("#")[0].strip():
            lines.append(content)
    return found


def spell_out(lines: Iterable[str]) -> Iterator[str]:
    """A line holds words, or "stems + endings" for every stem with every ending; `-` is none."""
    for line in lines:
        parts = [[piece.replace("-", "") for piece in part.split()] for part in line.split("+")]
        yield from map("".join, itertools.product(*parts))
