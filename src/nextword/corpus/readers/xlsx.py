"""Excel workbooks, through openpyxl: the text column of each visible sheet."""

import itertools
import warnings
from collections.abc import Iterator
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from nextword.corpus.archives import open_zipped_document
from nextword.corpus.input_file import InputFile
from nextword.corpus.readers.columns import NoColumnError
from nextword.corpus.readers.tables import Row, find_table
from nextword.corpus.streams import NoTextError

_SAMPLE_ROWS = 500

# It warns of styles and extensions that would be lost in saving, which we never do.
warnings.filterwarnings("ignore", category=UserWarning, module=r"openpyxl\.")


def read(file: InputFile) -> Iterator[str]:
    with file.parsed_as("Excel workbook"), open_zipped_document(file.stream) as stored:
        book = openpyxl.load_workbook(stored, read_only=True, data_only=True, keep_links=False)
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        refusals = []
        for sheet in sheets:
            rows = _filled_rows(sheet)
            if not (sample := list(itertools.islice(rows, _SAMPLE_ROWS))):
                continue
            width = max(map(len, sample))
            rows = (row + [""] * (width - len(row)) for row in itertools.chain(sample, rows))
            sample = list(itertools.islice(rows, _SAMPLE_ROWS))
            name = f"{file.name} (sheet {sheet.title})" if len(sheets) > 1 else file.name
            try:
                table = find_table(sample, width, file.wanted_column, name)
            except (NoTextError, NoColumnError) as error:
                refusals.append(error)
                file.repairs["sheets without the text column skipped"] += 1
                continue
            file.column = file.column or table.column
            yield from table.texts(itertools.chain(sample[table.top_rows :], rows), file.repairs)
        if refusals and not file.column:
            raise refusals[0]


def _filled_rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs state a wrong size, which would cut the sheet short.
    for values in sheet.iter_rows(values_only=True):
        row = ["" if value is None else unescape(str(value)) for value in values]
        while row and not row[-1].strip():
            row.pop()
        if row:
            yield row
