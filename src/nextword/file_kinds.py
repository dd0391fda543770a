"""Telling what an existing file is, so that it is neither replaced nor published by mistake."""

import csv
import re
import zlib
from contextlib import suppress
from enum import StrEnum
from pathlib import Path

MODEL_SIGNATURE = b'{"__metadata__":{"format":"nextword",'
REPORT_SIGNATURE = b"<!doctype html><!-- nextword report -->"
WORD_LIST_SIGNATURE = b"# A word list made by nextword\n"
DICTIONARY_ID = b"NXWD"

# A PDF names its maker near its end, so this much holds a whole chart.
_HEAD_BYTES = 1 << 18
_GZIP = b"\x1f\x8b\x08"
_TABLE_ROWS = 20
_DELIMITERS = {".csv": ",;\t", ".tsv": "\t"}


class Kind(StrEnum):
    """Each value is what a message calls such a file."""

    MODEL = "a nextword model"
    COUNTS = "a nextword count file"
    DICTIONARY = "a personal dictionary"
    WORDS = "an export of a personal dictionary"
    REPORT = "a nextword report"
    FREQUENCIES = "a nextword frequency table"
    CHART = "a nextword chart"
    FEEDBACK = "a nextword feedback file"
    ARPA = "an ARPA file"
    WORD_LIST = "a nextword word list"
    TEXT = "plain text"
    DATABASE = "a database"
    PICTURE = "a picture"
    DOCUMENT = "a document"
    ARCHIVE = "an archive or a compressed file"
    PAGE = "a web page or XML"
    JSON = "JSON data"
    MAIL = "e-mail"
    TABLE = "a table"
    FORMATTED = "source code or formatted text"
    EMPTY = "an empty file"
    BINARY = "a binary file"


# The first pattern that matches the start of a file gives its kind.
_OPENINGS = {
    Kind.MODEL: rb".{8}" + re.escape(MODEL_SIGNATURE),
    Kind.COUNTS: rb"\x89nextword counts",
    Kind.DICTIONARY: rb"SQLite format 3\0.{52}" + DICTIONARY_ID,
    Kind.WORDS: rb'\{\s*"version": \d+,\s*"words": \[',
    Kind.REPORT: re.escape(REPORT_SIGNATURE),
    Kind.FREQUENCIES: rb'\xef\xbb\xbf"text","count"',
    Kind.CHART: (
        rb"\x89PNG.{0,64}Software\0nextword"
        rb"|<\?xml.{0,2000}<dc:title>nextword</dc:title>"
        # Matplotlib's own second line, since a paper that includes a chart names its maker too.
        rb"|%PDF-...\n%\xac\xdc \xab\xba.*/Creator \(nextword\)"
    ),
    Kind.FEEDBACK: rb'\{"time": "[^"]*", "visit": ',
    Kind.ARPA: rb"(.{0,8000}\n)?\\data\\\s+ngram\s",
    Kind.WORD_LIST: re.escape(WORD_LIST_SIGNATURE),
    Kind.DATABASE: rb"SQLite format 3\0",
    Kind.PICTURE: rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|(<\?xml.{0,500})?<svg\b",
    Kind.DOCUMENT: rb"%PDF-|\{\\rtf|\xd0\xcf\x11\xe0|PK\x03\x04.*(\[Content_Types\]|mimetype)",
    Kind.ARCHIVE: rb"PK\x03\x04|\x1f\x8b\x08|BZh[1-9]1AY&SY|\xfd7zXZ|.{257}ustar[ \0]",
    Kind.BINARY: rb"[^\0]*\0",
}
_TEXT_OPENINGS = {
    Kind.PAGE: rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|!--|\?xml|html\b|head\b|body\b)",
    Kind.MAIL: rb"(From [^\n]*\n)?([\w-]+:[^\n]*\n([ \t][^\n]*\n)*)*?From: [^\n]*@",
    Kind.JSON: rb'(\xef\xbb\xbf)?\s*(\{\s*"[^"\n]*"\s*:|\[\s*[{"])',
}


def kind_of(path: Path) -> Kind:
    """Return what a file holds. Its name counts only where the content is some other text."""
    if not path.stat().st_size:
        return Kind.EMPTY
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    if head.startswith(_GZIP):
        with suppress(zlib.error):
            unpacked = zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(head, _HEAD_BYTES)
            if (kind := _first_match(_OPENINGS, unpacked)) in (Kind.ARPA, Kind.WORD_LIST):
                return kind
    return _first_match(_OPENINGS, head) or _kind_of_text(head, path.suffix.lower())


def opening_of(kind: Kind) -> bytes:
    """Return the pattern that the start of a file of this kind matches, with `re.DOTALL`."""
    return _OPENINGS[kind]


def _first_match(openings: dict[Kind, bytes], head: bytes) -> Kind | None:
    matching = (kind for kind, opening in openings.items() if re.match(opening, head, re.DOTALL))
    return next(matching, None)


def _kind_of_text(head: bytes, suffix: str) -> Kind:
    # What `clean` writes must stay plain text, whatever its name and its first line. It never
    # has an empty line, an indent, or a carriage return, and a tab only before a count.
    has_layout = re.search(rb"\n[\n ]|[\t\r]", head)
    is_named_plain = suffix in ("", ".txt")
    if is_named_plain and not has_layout:
        return Kind.TEXT
    if _is_table(head, suffix):
        return Kind.TABLE
    other = Kind.FORMATTED if has_layout and not is_named_plain else Kind.TEXT
    return _first_match(_TEXT_OPENINGS, head) or other


def _is_table(head: bytes, suffix: str) -> bool:
    lines = head.decode(errors="replace").splitlines()[:_TABLE_ROWS]
    for delimiter in _DELIMITERS.get(suffix, ""):
        with suppress(csv.Error):
            rows = list(csv.reader(lines, delimiter=delimiter))
            # In prose, a space follows the comma.
            has_columns = len(rows[0]) > 1 and not rows[0][1].startswith(" ")
            if has_columns and len(rows) > 1 and len(rows[1]) == len(rows[0]):
                return True
    return False
