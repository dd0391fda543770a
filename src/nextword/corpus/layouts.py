"""Telling plain text from the kinds of table."""

import re

from nextword.corpus.columns import is_text_name, named_column
from nextword.corpus.jsonlines import JsonLines, find_field, is_json_lines
from nextword.corpus.reading import Reading
from nextword.corpus.tables import Table, find_table, is_written_by_r

Layout = Table | JsonLines

_EXTENSION = re.compile(r"(?i)\.(\w+)(\.(gz|bz2|xz))?$")
_FORMATS = {
    "csv": "csv",
    "tsv": "tsv",
    "tab": "tsv",
    "jsonl": "jsonl",
    "ndjson": "jsonl",
    "json": "jsonl",
}


def find_layout(lines: list[str], name: str, reading: Reading, *, is_whole: bool) -> Layout | None:
    """Return how to get the documents out of a file that starts with `lines`; None for text."""
    column = None if reading.column is None else str(reading.column)
    match = _EXTENSION.search(name)
    kind = reading.format or _FORMATS.get(match[1].lower() if match else "")
    if kind == "jsonl" or (kind is None and is_json_lines(lines)):
        return find_field(lines, name, column)
    if kind is None and (is_written_by_r(lines) or _names_column(lines[0], column)):
        kind = "csv"
    if kind in (None, "text"):
        return None
    delimiter = "\t" if kind == "tsv" else ","
    return find_table(lines, name, column, delimiter=delimiter, is_whole=is_whole)


def _names_column(line: str, wanted: str | None) -> bool:
    """Tell whether the first line of a file with no telling name is the top of a table.

    `--column` alone does not settle it: it may be meant for other inputs of the same command.
    """
    cells = [cell.strip('" ') for cell in re.split(r"[\t,;|]", line)]
    if wanted is not None and wanted.isdecimal():
        return "\t" in line
    if wanted is not None:
        return named_column(cells, wanted) is not None
    is_terse = len(cells) > 1 and " " not in line and "." not in line[-1:]
    return is_terse and any(map(is_text_name, cells))
