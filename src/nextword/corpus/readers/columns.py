"""Choosing the column of a table that holds the text."""

import re
from collections.abc import Sequence

from nextword.corpus.streams import NoTextError
from nextword.errors import NextwordError

SKIPPED_ROWS = "rows without text skipped"
_TEXT_NAMES = re.compile(
    r"(?i)(.*\.)?(\w+[ _])?"
    r"(text|txt|tweet|content|body|sentence|message|review|comment|teksti|текст)s?"
)
_QUERY_NAMES = re.compile(
    r"(?i)(top |search[ _]?)?(query|queries|keyword)|search[ _]?(term|phrase)s?"
)
_WORD = re.compile(r"\W*[^\W\d_]+(\W[^\W\d_]+)?\W*")
_NUMBER = re.compile(r"\W*\d[\W\d]*([eE][-+]\d+)?")
PROSE_WORDS = 3


class NoColumnError(NextwordError):
    """A table has text, but not in a column of the wanted name."""


def is_text_name(name: str) -> bool:
    return bool(_TEXT_NAMES.fullmatch(name.strip()))


def is_query_name(name: str) -> bool:
    return bool(_QUERY_NAMES.fullmatch(name.strip()))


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
    scores = [wordiness(cells) for cells in columns]
    prose = [place for place, score in enumerate(scores) if score >= PROSE_WORDS]
    if wanted is not None:
        problem = NoColumnError if prose else NoTextError
        raise problem(f"{source} has no column {wanted!r}. It has: {_listed(labels)}.")
    phrases = [place for place, score in enumerate(scores) if score > 1]
    # An empty column counts too, so that a message names it and no other is read in its place.
    possible = [place for place, cells in enumerate(columns) if not _are_numbers(cells)]
    named = [place for place in possible if is_text_name(names[place])]
    called_text = _called_text(names, named)
    # The `text` of a tweet's hashtags must not win over its `full_text`.
    if set(named) & set(prose):
        called_text = [
            place for place in called_text if place in phrases or "." not in names[place]
        ]
    queries = [place for place in possible if is_query_name(names[place])]
    candidates = prose or named or queries or phrases
    is_blank = not any(cell.strip() for place in possible for cell in columns[place])
    alone = possible if len(names) == 1 or is_blank else []
    for choice in (called_text, candidates, [p for p in candidates if p in named], alone):
        if len(choice) == 1:
            return choice[0]
    if not possible:
        raise NoTextError(f"{source} holds numbers, not text.")
    raise (NextwordError if prose else NoTextError)(
        f"Cannot tell which column of {source} holds the text. "
        f"Choose with --column: {_listed([labels[place] for place in candidates or possible])}."
    )


def _called_text(names: Sequence[str], places: Sequence[int]) -> list[int]:
    """Return the places of the columns called `text`; of nested ones, the outermost."""
    keys = {place: names[place].strip().casefold().split(".") for place in places}
    depths = {place: len(path) for place, path in keys.items() if path[-1] == "text"}
    return [place for place in depths if depths[place] == min(depths.values())]


def _are_numbers(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell.strip()]
    return sum(map(is_number, filled)) > 0.9 * len(filled)


def _listed(labels: Sequence[str]) -> str:
    return ", ".join(label[:40] for label in labels[:20])
