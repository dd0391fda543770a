"""The user's table of abbreviations, and what each stands for."""

import csv
import itertools
import os
import re
from collections.abc import Iterator, Mapping

from nextword.candidates.cursor import WINDOW
from nextword.errors import NextwordError
from nextword.files import PathLike
from nextword.text.characters import fold
from nextword.text.tokenizer import tokenize

MAX_ENTRIES = 100_000
MAX_EXPANSION = 500

_SAMPLE_LINES = 1000
_SHORT_FORM = re.compile(r"(?<![\w'’@#])\w+(?:['’]\w+)*")
_DELIMITER = re.compile(r"[\t,;=]")


class Replacements:
    def __init__(self, table: Mapping[str, str] | PathLike) -> None:
        self.expansions: dict[str, str] = {}
        """By folded short form."""
        for place, short, expansion in _entries(table):
            key = fold(short)
            if not (_SHORT_FORM.fullmatch(key) and len(tokenize(key)) == 1 and expansion):
                raise NextwordError(
                    f"{place} is not one word and its expansion. Write it like: brb, be right back"
                )
            if self.expansions.setdefault(key, expansion) != expansion:
                raise NextwordError(f"{place} gives {short} a second expansion. Keep one.")
            if len(expansion) > MAX_EXPANSION or len(self.expansions) > MAX_ENTRIES:
                raise NextwordError(
                    f"{place} is past the limit of {MAX_ENTRIES:,} replacements of "
                    f"{MAX_EXPANSION} characters each. Shorten the table."
                )

    def expand(self, finished: str) -> str:
        """Return the end of a text as the model should read it."""
        return _SHORT_FORM.sub(
            lambda word: self.expansions.get(fold(word[0]), word[0]), finished[-WINDOW - 1 :]
        )


def _entries(table: Mapping[str, str] | PathLike) -> Iterator[tuple[str, str, str]]:
    """Yield where each entry stands, its short form and its expansion."""
    if isinstance(table, str | os.PathLike):
        yield from _read(table)
    elif isinstance(table, Mapping) and all(isinstance(x, str) for x in (*table, *table.values())):
        for short, expansion in table.items():
            yield f"The replacement {short[:40]!r}", short.strip(), expansion.strip()
    else:
        raise NextwordError('The replacements must be a file, or a mapping such as {"u": "you"}.')


def _read(path: PathLike) -> Iterator[tuple[str, str, str]]:
    from nextword.corpus.lines import lines_of
    from nextword.corpus.opening import open_list

    for source in open_list(path):
        lines = enumerate(lines_of(source.blocks()), 1)
        entries = ((number, line) for number, line in lines if _is_entry(line))
        first = dict(itertools.islice(entries, _SAMPLE_LINES))
        width = _width(list(first.values()))
        # A spreadsheet may have columns that are empty throughout.
        rows = map(_cells, first.values())
        filled = sorted({at for row in rows for at, cell in enumerate(row) if cell})
        for number, line in itertools.chain(first.items(), entries):
            place, row = f"Line {number:,} of {source.name}", _cells(line)
            cells = list(filter(None, row))
            if width > 2 and len(row) <= width and len(cells) > 1:
                cells = [row[at] for at in filled[:2] if at < len(row)]
            if len(cells) != 2:
                raise NextwordError(
                    f"{place} has {len(cells)} column(s), not a word and its expansion. "
                    "Quote an expansion that has a comma, and start a title with #."
                )
            yield place, cells[0], cells[1]


def _is_entry(line: str) -> bool:
    first = line.lstrip(' \t,;="\0')
    return bool(first.strip()) and not first.startswith(("#", "sep="))


def _width(lines: list[str]) -> int:
    """Return the number of columns, of which any past the second hold notes.

    Where only some lines have a third cell, it may be the rest of an expansion that has a comma.
    """
    if not lines:
        return 0
    widths = [len(_cells(line)) for line in lines]
    if "\t" in lines[0]:
        return max(widths)
    is_regular = len(widths) > 1 and len(set(widths)) == 1
    return widths[0] if is_regular or not re.search("[,;] ", lines[0]) else 2


def _cells(line: str) -> list[str]:
    """A short form has no delimiter, so the first one counts."""
    line = line[: 4 * MAX_EXPANSION].replace("\0", " ").strip()
    found = _DELIMITER.search(line)
    if not found or found[0] == "=":
        cells = line.split("=", 1)
    else:
        cells = next(csv.reader([line], delimiter=found[0], skipinitialspace=True))
    return [" ".join(cell.split()) for cell in cells]
