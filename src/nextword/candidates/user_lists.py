"""Reading the user's lists of words and phrases to block or allow, however they were saved."""

import csv
import itertools
import os
import re
from collections.abc import Iterable
from pathlib import Path

from nextword.errors import NextwordError
from nextword.files import PathLike
from nextword.text.characters import tidy

Listed = PathLike | Iterable[PathLike]
"""A file, a word or a phrase; or several words, phrases and `Path`s."""

MAX_LINES = 200_000

_FILE_NAME = re.compile(r"[/\\]|\.[a-zA-Z]{2,4}$")
_HASHTAGS = re.compile(r"(?:#\w+(?:\s*[,;\t]\s*|$))+")
_COMMENT = re.compile(r"(?:^|\s)(?:#|//).*|^sep=.*")
_BULLET = re.compile(r"^(?:[-*•]|\d+[.)])\s+")
_SEPARATORS = str.maketrans(";\t|", ",,,", "[]\0")
_HEADING = re.compile(
    r"((block|bann|allow)(ed)?[ _]?)?(words?|terms?|phrases?|entry|wort|sana|слово)", re.IGNORECASE
)


def read_entries(listed: Listed) -> list[str]:
    """Return the words and phrases of a file or a list.

    A lone string is a file's name if there is such a file, or if it has a folder or a suffix.
    """
    if isinstance(listed, str) and (_FILE_NAME.search(listed) or _is_file(listed)):
        listed = Path(listed)
    entries = []
    for item in listed if isinstance(listed, Iterable) and type(listed) is not str else [listed]:
        if not isinstance(item, str | os.PathLike):
            raise NextwordError(
                f"A list to block or allow holds strings or paths, not {type(item).__name__}."
            )
        entries += _parse(item.splitlines() if isinstance(item, str) else _lines(item))
    return entries


def _is_file(name: str) -> bool:
    return os.path.isfile(name)  # noqa: PTH113 (`Path.is_file` fails on a long phrase.)


def _lines(path: PathLike) -> list[str]:
    from nextword.corpus.lines import lines_of
    from nextword.corpus.opening import open_list

    every = (line for source in open_list(path) for line in lines_of(source.blocks()))
    lines = list(itertools.islice(every, MAX_LINES + 1))
    if len(lines) > MAX_LINES:
        raise NextwordError(f"{path} has over {MAX_LINES:,} lines. Name a shorter list of words.")
    return lines


def _parse(lines: Iterable[str]) -> list[str]:
    rows = [row for row in map(_cells, lines) if any(row)]
    for number, row in enumerate(rows[:-1]):
        # What stands above the headings is a title.
        headings = [column for column, cell in enumerate(row) if _HEADING.fullmatch(cell)]
        if headings and len(row) > 1 and number < 5:
            rows = [below[headings[0] : headings[0] + 1] for below in rows[number + 1 :]]
            break
    rows = [list(filter(_has_letters, row)) for row in rows]
    if _has_notes(rows):
        rows = [row[:1] for row in rows]
    return [cell for row in rows for cell in row]


def _cells(line: str) -> list[str]:
    line = tidy(line).strip(" \r\n")
    if not _HASHTAGS.fullmatch(line):
        line = _BULLET.sub("", _COMMENT.sub("", line))
    line = line.translate(_SEPARATORS)
    cells = next(csv.reader([line], skipinitialspace=True)) if '"' in line else line.split(",")
    return [" ".join(cell.split()).strip("\"'«»*") for cell in cells]


def _has_letters(cell: str) -> bool:
    return any(map(str.isalpha, cell))


def _has_notes(rows: list[list[str]]) -> bool:
    """Tell a table of entries and reasons from a list that has several entries on a line.

    Reasons repeat, or run to several words. In doubt all are entries: too few is the worse mistake.
    """
    widths = {len(row) for row in rows if row}
    later = [cell for row in rows for cell in row[1:]]
    is_table = len(rows) > 1 and (len(widths) == 1 or widths == {1, 2})
    return is_table and (len(set(later)) < len(later) or any(" " in cell for cell in later))
