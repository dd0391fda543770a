"""Rows of cells, from a text file or a spreadsheet: finding their header and their text."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from nextword.corpus.blocks import Document
from nextword.corpus.input_file import InputFile
from nextword.corpus.readers.columns import (
    SKIPPED_ROWS,
    choose_column,
    is_number,
    is_query_name,
    is_text_name,
    named_column,
    wordiness,
)
from nextword.corpus.readers.counts import CountColumn, choose_columns, is_count_name, with_count

Row = list[str]

TITLE_ROWS = 20


@dataclass(frozen=True)
class TableLayout:
    header: Row
    place: int
    """Of the text column."""
    top_rows: int
    """How many rows, the header included, stand above the data."""
    counts: CountColumn = CountColumn()  # noqa: RUF009 (it is a tuple)

    @property
    def column(self) -> str:
        return self._label(self.place)

    def report_to(self, file: InputFile) -> None:
        file.column, file.doubt = self.column, self.counts.doubt
        if self.counts.place is not None:
            file.count_column = self._label(self.counts.place)

    def documents(
        self, rows: Iterable[Row], name: str, repairs: Counter[str]
    ) -> Iterator[Document]:
        count_place = self.counts.place
        for row in rows:
            text = _cell(row, self.place)
            if text.strip() in ("", "NA") or row == self.header:
                if row:
                    repairs[SKIPPED_ROWS] += 1
            elif count_place is None:
                yield text
            else:
                yield from with_count(text, _cell(row, count_place), name, repairs)

    def _label(self, place: int) -> str:
        return self.header[place].strip() or str(place + 1)

    def noting_groups(self, rows: Iterable[Row], file: InputFile) -> Iterator[Row]:
        """Pass rows on, with `file.group` set for each if `--by` asks for it."""
        if file.reading.by is None:
            yield from rows
            return
        place = choose_column(self.header, [], str(file.reading.by), file.name)
        for row in rows:
            file.group = row[place] if place < len(row) else ""
            yield row


def _cell(row: Row, place: int) -> str:
    return row[place] if place < len(row) else ""


def find_table(rows: list[Row], width: int, file: InputFile, name: str) -> TableLayout:
    """Work out from the first filled rows which of them is the header, and where the text is."""
    at = header_at(rows, width, file.wanted_column)
    named, top_rows = ([], 0) if at is None else (rows[at], at + 1)
    # write.table gives its column of row names no header.
    header = [""] * (width - len(named)) + named[:width]
    columns = [[row[i] for row in rows[top_rows:] if i < len(row)] for i in range(width)]
    place, counts = choose_columns(header, columns, file.wanted_column, file.wanted_counts, name)
    return TableLayout(header, place, top_rows, counts)


def named_header_at(rows: list[Row], wanted: str | None) -> int | None:
    for at, row in enumerate(rows[:TITLE_ROWS]):
        place = named_column(row, wanted) if wanted and not wanted.isdecimal() else None
        if place is None:
            place = next((place for place, cell in enumerate(row) if is_text_name(cell)), None)
        if place is None and len(row) > 1:
            names = (is_count_name(cell) or is_query_name(cell) for cell in row)
            place = next((place for place, is_name in enumerate(names) if is_name), None)
        # "tweet" may also be a value in a column of kinds.
        if place is not None and _could_be_names(row):
            same = sum(other[place : place + 1] == [row[place]] and other != row for other in rows)
            if not same and (len(row) > 1 or at == 0 or row[place] == wanted):
                return at
    return None


def header_at(rows: list[Row], width: int, wanted: str | None) -> int | None:
    if (at := named_header_at(rows, wanted)) is not None:
        return at
    for at, row in enumerate(rows[:TITLE_ROWS]):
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
