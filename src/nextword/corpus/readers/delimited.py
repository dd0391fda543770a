"""CSV, TSV and the output of R's `write.table`: finding their shape, and reading one column."""

import csv
import itertools
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from nextword.corpus.blocks import Document
from nextword.corpus.input_file import InputFile
from nextword.corpus.lines import LONGEST_LINE
from nextword.corpus.readers.columns import is_number, is_query_name, is_text_name, named_column
from nextword.corpus.readers.counts import is_count_name
from nextword.corpus.readers.tables import (
    TITLE_ROWS,
    Row,
    TableLayout,
    find_table,
    header_at,
    named_header_at,
)
from nextword.errors import NextwordError

_ONE_COLUMN = "\x1f"  # A delimiter that text does not use.
_R_FIELD = r'(?:"(?:[^"\\]|\\.|\\(?="$)|"")*"|[-+\d.,e]+?|NA|TRUE|FALSE)'
_R_ROW = re.compile(rf'"(?:[^"\\]|\\.|\\(?="$)|"")*+"(?:[ \t,;](?>{_R_FIELD}(?=[ \t,;]|$)))*')
_ESCAPED_QUOTE = re.compile(r'\\"(?!$)')


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    quoted: bool = True
    backslashes: bool = False
    """Whether a quote in a cell is written \\" as by `write.table`, rather than doubled."""
    is_tsv: bool = False

    def rows(self, lines: Iterable[str]) -> Iterator[tuple[int, Row]]:
        """Yield each row with the number of its last line."""
        csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
        if self.backslashes:
            # R leaves other backslashes as they are, so csv's escapechar would swallow them.
            lines = (_ESCAPED_QUOTE.sub('""', line) for line in lines)
        taken: list[str] = []

        def take() -> Iterator[str]:
            for line in lines:
                taken.append(line)
                yield line + "\n"

        reader = csv.reader(
            take(),
            delimiter=self.delimiter,
            quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
            skipinitialspace=self.delimiter != "\t",
            strict=True,  # Or else one stray quote would silently join many rows.
        )
        for row in reader:
            # Most TSV has no quoting: lines that are whole rows stay apart, whatever their quotes.
            if self.is_tsv and len(taken) > 1 and _are_whole_rows(taken, len(row)):
                first = reader.line_num - len(taken) + 1
                yield from enumerate((line.split("\t") for line in taken), first)
            else:
                yield reader.line_num, row
            taken.clear()


def _are_whole_rows(lines: list[str], width: int) -> bool:
    return all(line.count("\t") + 1 >= width for line in lines if line)


def read(file: InputFile) -> Iterator[Document]:
    lines, is_whole = file.sample
    if _is_unquoted_r(lines):
        dialect, table, top = (
            Dialect(" ", quoted=False),
            TableLayout(["", "x"], place=1, top_rows=1),
            1,
        )
    else:
        is_tsv = (file.reading.format or file.stream.extension) in ("tsv", "tab")
        usual = "\t" if is_tsv else ","
        dialect, width, rows = _best_dialect(lines, usual, file.wanted_column, is_whole)
        table = find_table([row for _, row in rows], width, file, file.name)
        top = rows[table.top_rows - 1][0] if table.top_rows else 0
    table.report_to(file)
    data = table.noting_groups(_data_rows(file, dialect, table, top), file)
    return table.documents(data, file.name, file.repairs)


def _data_rows(file: InputFile, dialect: Dialect, table: TableLayout, top: int) -> Iterator[Row]:
    """Yield the rows below the first `top` lines."""
    number, width = top, len(table.header)
    try:
        for offset, row in dialect.rows(itertools.islice(file.lines(), top, None)):
            number = top + offset
            if len(row) > width and any(map(str.strip, row[width:])):
                if table.place < width - 1:
                    raise NextwordError(
                        f"Line {number:,} of {file.name} has {len(row)} cells, not {width}. "
                        "Put quotes around its text."
                    )
                row[table.place :] = [(dialect.delimiter.strip() + " ").join(row[table.place :])]
            yield row
    except csv.Error as error:
        raise NextwordError(
            f"The row at line {number + 1:,} of {file.name} has a stray or unclosed quote. "
            "Mend it, or read whole lines with --format text."
        ) from error


def looks_like_table(lines: list[str], wanted: str | None, wanted_counts: str | None) -> bool:
    """Tell whether a file with no telling name is a table.

    `--column` alone does not settle it: it may be meant for other inputs of the same command.
    """
    if _is_written_by_r(lines):
        return True
    cells = [cell.strip('" ') for cell in re.split(r"[\t,;|]", lines[0])]
    for name in (wanted, wanted_counts):
        if name is not None and (
            "\t" in lines[0] if name.isdecimal() else named_column(cells, name) is not None
        ):
            return True
    if wanted is not None:
        return False
    is_terse = len(cells) > 1 and " " not in lines[0] and "." not in lines[0][-1:]
    return is_terse and any(
        is_name(cell) for cell in cells for is_name in (is_text_name, is_query_name, is_count_name)
    )


def _is_written_by_r(lines: list[str]) -> bool:
    """Tell whether lines, whatever the name of their file, are rows as R writes them."""
    is_quoted = lines[0] == '"x"' or all(_R_ROW.fullmatch(line) for line in lines[:200] if line)
    return len(lines) > 1 and bool(lines[0]) and (is_quoted or _is_unquoted_r(lines))


def _is_unquoted_r(lines: list[str]) -> bool:
    return lines[0] == "x" and all(re.match(r"\d+ ", line) for line in lines[1:200])


def _best_dialect(
    lines: list[str], usual: str, wanted: str | None, is_whole: bool
) -> tuple[Dialect, int, list[tuple[int, Row]]]:
    """Return the dialect under which most rows have one width, that width, and the rows."""
    delimiters = [usual, ",", "\t", ";", "|", *([" "] if _is_written_by_r(lines) else [])]
    has_quotes = any('"' in line for line in lines)
    trials = []
    for delimiter in dict.fromkeys([*delimiters, _ONE_COLUMN]):
        is_tsv = (usual if delimiter == _ONE_COLUMN else delimiter) == "\t"
        dialects = [Dialect(delimiter, is_tsv=is_tsv), Dialect(delimiter, backslashes=True)]
        if delimiter == " ":
            dialects.reverse()
        if delimiter in ("\t", _ONE_COLUMN):  # Such files are as often written without quoting.
            dialects.insert(2 if has_quotes else 0, Dialect(delimiter, quoted=False))
        for preference, dialect in enumerate(dialects):
            rows, is_sound = _try(dialect, lines, is_whole)
            width, regularity = _shape([row for _, row in rows], wanted)
            if _is_punctuation(delimiter, lines, [row for _, row in rows], width, wanted):
                break
            if rows and (width > 1) != (delimiter == _ONE_COLUMN):
                # A table that breaks further down is still that table, and gets a message.
                rank = (width > 1, is_sound, regularity, -preference)
                trials.append((rank, dialect, width, rows))
    # Only a file of empty cells gives no trial.
    return max(trials, key=lambda trial: trial[0])[1:] if trials else (Dialect(usual), 1, [])


def _is_punctuation(
    delimiter: str, lines: list[str], rows: list[Row], width: int, wanted: str | None
) -> bool:
    """Tell the commas in one column of sentences from those between cells."""
    if delimiter not in ",;" or wanted is not None:
        return False
    # In prose a comma has a space after it, unless it is inside a number or a quotation.
    spaced = sum(f"{delimiter} " in line for line in lines)
    tight = sum(bool(re.search(rf'{delimiter}(?! |\d{{3}}\b|["”] )', line)) for line in lines)
    if any(all(map(is_number, cells)) for cells in zip(*rows, strict=False)):
        return False
    at = header_at(rows, width, wanted)
    if tight >= spaced / 4:
        return at is None and _are_clauses(rows)
    if at is None:
        return not all(f'{delimiter} "' in line for line in lines if line)
    # "name, note" and "Name, Note" are headers, but "Well, hello" is not.
    return len({cell[:1].isupper() for cell in rows[at]}) > 1


def _are_clauses(rows: list[Row]) -> bool:
    """Tell sentences that were cut at a comma without a space: "If it rains,we stay"."""
    cut = [row for row in rows if len(row) > 1]
    runs_on = all(row[0][:1].isupper() and row[1][:1].islower() for row in cut)
    return runs_on and any(word.islower() for row in cut for word in row[0].split())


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
    named_at = named_header_at(rows, wanted)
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
    is_table = count >= 0.75 * (len(widths) - first) and first <= min(TITLE_ROWS, 2 * count)
    return (usual, count / len(widths)) if is_table else (1, 1)
