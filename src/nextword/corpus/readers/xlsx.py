"""Excel workbooks, through openpyxl: the text column of each visible sheet."""

import itertools
import warnings
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import openpyxl
from openpyxl.utils.escape import unescape

from nextword.corpus.archives import open_zipped_document
from nextword.corpus.blocks import Document, text_of
from nextword.corpus.input_file import InputFile
from nextword.corpus.readers.columns import NoColumnError, is_text_name
from nextword.corpus.readers.tables import Row, TableLayout, find_table
from nextword.corpus.streams import EmptyError, NoTextError

_SAMPLE_ROWS = 500

# It warns of styles and extensions that would be lost in saving, which we never do.
warnings.filterwarnings("ignore", category=UserWarning, module=r"openpyxl\.")


class _Sheet(NamedTuple):
    table: TableLayout
    rows: Iterator[Row]
    sample_size: int
    """The characters of text in its first rows."""


def read(file: InputFile) -> Iterator[Document]:
    with file.parsed_as("Excel workbook"), open_zipped_document(file.stream) as stored:
        book = openpyxl.load_workbook(stored, read_only=True, data_only=True, keep_links=False)
        visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        sheets: list[_Sheet] = []
        refusals = []
        for worksheet in visible:
            name = f"{file.name} (sheet {worksheet.title})" if len(visible) > 1 else file.name
            try:
                sheets += _examine(_filled_rows(worksheet), file, name)
            except (NoTextError, NoColumnError) as error:
                refusals.append(error)
        if not sheets:
            raise refusals[0] if refusals else EmptyError(f"{file.name} is empty.")
        main = max(sheets, key=lambda sheet: sheet.sample_size)
        main.table.report_to(file)
        kept = [sheet for sheet in sheets if _belongs_with(sheet, main)]
        if skipped := len(refusals) + len(sheets) - len(kept):
            file.repairs["sheets without the text column skipped"] += skipped
        for sheet in kept:
            rows = sheet.table.noting_groups(sheet.rows, file)
            yield from sheet.table.documents(rows, file.name, file.repairs)


def _examine(rows: Iterator[Row], file: InputFile, name: str) -> Iterator[_Sheet]:
    """Yield the sheet, unless it is empty."""
    if sample := list(itertools.islice(rows, _SAMPLE_ROWS)):
        width = max(map(len, sample))
        rows = (row + [""] * (width - len(row)) for row in itertools.chain(sample, rows))
        sample = list(itertools.islice(rows, _SAMPLE_ROWS))
        table = find_table(sample, width, file, name)
        data = sample[table.top_rows :]
        size = sum(len(text_of(document)) for document in table.documents(data, name, Counter()))
        yield _Sheet(table, itertools.chain(data, rows), size)


def _belongs_with(sheet: _Sheet, main: _Sheet) -> bool:
    """Tell more of the same text from a cover sheet or a legend."""
    column = sheet.table.column
    is_large = 2 * sheet.sample_size >= main.sample_size
    return column == main.table.column or is_text_name(column) or is_large


def _filled_rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs state a wrong size, which would cut the sheet short.
    for values in sheet.iter_rows(values_only=True):
        row = ["" if value is None else unescape(str(value)) for value in values]
        while row and not row[-1].strip():
            row.pop()
        if row:
            yield row
