"""CSV, TSV and the output of R's `write.table`: finding their shape, and reading one column."""

import csv
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from nextword.corpus.columns import choose_column, is_number, is_text_name, named_column, wordiness
from nextword.corpus.lines import LONGEST_LINE
from nextword.errors import NextwordError

Row = list[str]

SKIPPED_ROWS = "rows without text skipped"
_ONE_COLUMN = "\x1f"  # A delimiter that text does not use.
_TITLE_ROWS = 20
_R_FIELD = r'(?:"(?:[^"\\]|\\.|\\(?="$)|"")*"|[-+\d.,e]+?|NA|TRUE|FALSE)'
_R_ROW = re.compile(rf'"(?:[^"\\]|\\.|\\(?="$)|"")*+"(?:[ \t,;](?>{_R_FIELD}(?=[ \t,;]|$)))*')
_ESCAPED_QUOTE = re.compile(r'\\"(?!$)')


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    quoted: bool = True
    backslashes: bool = False
    """Whether a quote in a cell is written \\" as by `write.table`, rather than doubled."""

    def rows(self, lines: Iterable[str]) -> Iterator[tuple[int, Row]]:
        """Yield each row with the number of its last line."""
        csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
        if self.backslashes:
            # R leaves other backslashes as they are, so csv's escapechar would swallow them.
            lines = (_ESCAPED_QUOTE.sub('""', line) for line in lines)
        reader = csv.reader(
            (line + "\n" for line in lines),
            delimiter=self.delimiter,
            quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
            skipinitialspace=self.delimiter != "\t",
            strict=True,  # Or else one stray quote would silently join many rows.
        )
        for row in reader:
            yield reader.line_num, row


@dataclass(frozen=True)
class Table:
    dialect: Dialect
    width: int
    place: int
    header: Row
    header_end: int
    """The number of the last line that is not data."""

    @property
    def column(self) -> str:
        return self.header[self.place].strip() or str(self.place + 1)

    def documents(self, lines: Iterable[str], name: str, repairs: Counter[str]) -> Iterator[str]:
        number = self.header_end
        try:
            for offset, row in self.dialect.rows(itertools.islice(lines, self.header_end, None)):
                number = self.header_end + offset
                text = row[self.place] if self.place < len(row) else ""
                if len(row) > self.width and any(map(str.strip, row[self.width :])):
                    if self.place < self.width - 1:
                        raise NextwordError(
                            f"Line {number:,} of {name} has {len(row)} cells, not {self.width}. "
                            "Put quotes around its text."
                        )
                    text = (self.dialect.delimiter.strip() + " ").join(row[self.place :])
                if text.strip() not in ("", "NA") and row != self.header:
                    yield text
                elif row:
                    repairs[SKIPPED_ROWS] += 1
        except csv.Error as error:
            raise NextwordError(
                f"The row at line {number + 1:,} of {name} has a stray or unclosed quote. "
                "Mend it, or read whole lines with --format text."
            ) from error


def is_written_by_r(lines: list[str]) -> bool:
    """Tell whether lines, whatever the name of their file, are rows as R writes them."""
    is_quoted = lines[0] == '"x"' or all(_R_ROW.fullmatch(line) for line in lines[:200] if line)
    return len(lines) > 1 and bool(lines[0]) and (is_quoted or _is_unquoted_r(lines))


def _is_unquoted_r(lines: list[str]) -> bool:
    return lines[0] == "x" and all(re.match(r"\d+ ", line) for line in lines[1:200])


def find_table(
    lines: list[str], name: str, wanted: str | None, *, delimiter: str, is_whole: bool
) -> Table:
    """Work out the shape of a table from its first lines. `delimiter` wins a tie."""
    if _is_unquoted_r(lines):
        return Table(Dialect(" ", quoted=False), width=2, place=1, header=["", "x"], header_end=1)
    dialect, width, numbered = _best_dialect(lines, delimiter, wanted, is_whole)
    rows = [row for _, row in numbered]
    header_at = _header_at(rows, width, wanted)
    header, header_end = [""] * width, 0
    if header_at is not None:
        header_end, named = numbered[header_at]
        # write.table gives its column of row names no header.
        header = [""] * (width - len(named)) + named[:width]
        rows = rows[header_at + 1 :]
    columns = [[row[place] for row in rows if place < len(row)] for place in range(width)]
    return Table(dialect, width, choose_column(header, columns, wanted, name), header, header_end)


def _best_dialect(
    lines: list[str], usual: str, wanted: str | None, is_whole: bool
) -> tuple[Dialect, int, list[tuple[int, Row]]]:
    """Return the dialect under which most rows have one width, that width, and the rows."""
    delimiters = [usual, ",", "\t", ";", "|", *([" "] if is_written_by_r(lines) else [])]
    has_quotes = any('"' in line for line in lines)
    trials = []
    for delimiter in dict.fromkeys([*delimiters, _ONE_COLUMN]):
        dialects = [Dialect(delimiter), Dialect(delimiter, backslashes=True)]
        if delimiter == " ":
            dialects.reverse()
        if delimiter in ("\t", _ONE_COLUMN):  # Such files are as often written without quoting.
            dialects.insert(2 if has_quotes else 0, Dialect(delimiter, quoted=False))
        for preference, dialect in enumerate(dialects):
            rows, is_sound = _try(dialect, lines, is_whole)
            width, regularity = _shape([row for _, row in rows], wanted)
            if rows and (width > 1) != (delimiter == _ONE_COLUMN):
                # A table that breaks further down is still that table, and gets a message.
                rank = (width > 1, is_sound, regularity, -preference)
                trials.append((rank, dialect, width, rows))
    return max(trials, key=lambda trial: trial[0])[1:]


def _try(dialect: Dialect, lines: list[str], is_whole: bool) -> tuple[list[tuple[int, Row]], bool]:
    """Return the filled rows up to the first fault, and whether there was none."""
    rows: list[tuple[int, Row]] = []
    remaining = iter([*lines, ""])
    with suppress(csv.Error):
        rows.extend(item for item in dialect.rows(remaining) if any(map(str.strip, item[1])))
        return rows, True
    # A sample may end inside a cell.
    return rows, not is_whole and next(remaining, None) is None


def _shape(rows: list[Row], wanted: str | None) -> tuple[int, float]:
    """Return the width of a table (1 if it is none), and a score for how well the rows fit it."""
    widths = [len(row) for row in rows]
    usual = max(set(widths) - {1}, key=lambda width: (widths.count(width), width), default=1)
    named_at = _named_header_at(rows, wanted)
    if named_at is not None:
        below = widths[named_at + 1 :]
        has_row_names = bool(below) and all(
            len(row) == widths[named_at] + 1 and is_number(row[0]) for row in rows[named_at + 1 :]
        )
        width = widths[named_at] + has_row_names
        return width, 1 + below.count(width) / max(len(below), 1)
    if usual == 1:
        return 1, 1
    first = widths.index(usual)
    count = widths.count(usual)
    is_table = count >= 0.75 * (len(widths) - first) and first <= min(_TITLE_ROWS, 2 * count)
    return (usual, count / len(widths)) if is_table else (1, 1)


def _named_header_at(rows: list[Row], wanted: str | None) -> int | None:
    for at, row in enumerate(rows[:_TITLE_ROWS]):
        place = named_column(row, wanted) if wanted and not wanted.isdecimal() else None
        if place is None:
            place = next((place for place, cell in enumerate(row) if is_text_name(cell)), None)
        # "tweet" may also be a value in a column of kinds.
        if place is not None and _could_be_names(row):
            same = sum(other[place : place + 1] == [row[place]] and other != row for other in rows)
            if not same and (len(row) > 1 or at == 0 or row[place] == wanted):
                return at
    return None


def _header_at(rows: list[Row], width: int, wanted: str | None) -> int | None:
    if (at := _named_header_at(rows, wanted)) is not None:
        return at
    for at, row in enumerate(rows[:_TITLE_ROWS]):
        below = [other for other in rows[at + 1 :] if len(other) == width]
        filled = sum(bool(cell.strip()) for cell in row)
        has_row_names = len(row) == width - 1 and len(below) == len(rows) - at - 1
        if row == ["x"] or (has_row_names and _could_be_names(row) and at == 0 and width > 2):
            return at
        if len(row) == width and (filled > 1 or filled == width or row == ["", row[-1]]):
            if (
                len(below) > 1
                and all(map(_could_be_names, [row, below[0]]))
                and any(map(is_number, below[1]))
                and all(below[0])
            ):
                continue  # A row of group names above the header.
            # Names differ in kind from what is under them: numbers, or longer text.
            differs = any(
                cell.strip() and (is_number(cells[0]) or wordiness(cells) >= wordiness([cell]) + 2)
                for cell, *cells in zip(row, *below, strict=True)
                if cells
            )
            is_name = width > 1 or row[0].replace(".", "_").isidentifier()
            return at if differs and is_name and _could_be_names(row) else None
    return None


def _could_be_names(row: Row) -> bool:
    return not any(is_number(cell) or len(cell.split()) > 4 for cell in row)
