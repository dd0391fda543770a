"""Choosing the column of a table that holds the text."""

import re
from collections.abc import Sequence

from nextword.errors import NextwordError

_TEXT_NAMES = re.compile(
    r"(?i)(\w+[ _.])?(text|txt|tweet|content|body|sentence|message|review|comment|teksti|текст)s?"
)
_WORD = re.compile(r"\W*[^\W\d_]+(\W[^\W\d_]+)?\W*")
_NUMBER = re.compile(r"\W*\d[\W\d]*")
_PROSE_WORDS = 3


def is_text_name(name: str) -> bool:
    return bool(_TEXT_NAMES.fullmatch(name.strip()))


def is_number(cell: str) -> bool:
    """Numbers in any notation, and dates and times too."""
    return bool(_NUMBER.fullmatch(cell))


def named_column(names: Sequence[str], wanted: str) -> int | None:
    folded = [name.strip().casefold() for name in names]
    if wanted in names:
        return names.index(wanted)
    return folded.index(wanted.casefold()) if wanted.casefold() in folded else None


def wordiness(cells: Sequence[str]) -> float:
    """Return the mean number of words in the filled cells, less the numbers that mark a date."""
    scores = [
        sum(bool(_WORD.fullmatch(token)) - is_number(token) for token in cell.split())
        for cell in cells
        if cell.strip()
    ]
    return sum(scores) / max(len(scores), 1)


def choose_column(
    names: Sequence[str], columns: Sequence[Sequence[str]], wanted: str | None, source: str
) -> int:
    """Return the place of the wanted column or else of the one that plainly holds the text."""
    labels = [name.strip() or str(number) for number, name in enumerate(names, 1)]
    if wanted is not None:
        if (place := named_column(names, wanted)) is not None:
            return place
        if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
            return int(wanted) - 1
        raise NextwordError(f"{source} has no column {wanted!r}. It has: {_listed(labels)}.")
    scores = [wordiness(cells) for cells in columns]
    prose = [place for place, score in enumerate(scores) if score >= _PROSE_WORDS]
    phrases = [place for place, score in enumerate(scores) if score > 1]
    candidates = prose or phrases or list(range(len(names)))
    called_text = [place for place in phrases if names[place].strip().casefold() == "text"]
    named = [place for place in candidates if is_text_name(names[place])]
    for choice in (called_text, candidates, named):
        if len(choice) == 1:
            return choice[0]
    raise NextwordError(
        f"Cannot tell which column of {source} holds the text. "
        f"Choose with --column: {_listed([labels[place] for place in candidates])}."
    )


def _listed(labels: Sequence[str]) -> str:
    return ", ".join(label[:40] for label in labels[:20])
