"""PDF, through PDFium, with the marks of the page layout taken out again."""

import itertools
import re
import threading
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress

import pypdfium2

from nextword.corpus.input_file import InputFile
from nextword.corpus.streams import LARGEST_IN_MEMORY, NoTextError
from nextword.corpus.wrapping import unwrap, width_of
from nextword.errors import NextwordError

# PDFium must not be called from two threads at once, even for different files.
_PDFIUM = threading.RLock()
_STREAM = re.compile(rb"(?<!end)stream\r?\n")
_STEP = 4096
_MOST_MB = LARGEST_IN_MEMORY // 10**6
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_DOT_LEADER = re.compile(r"( ?\.){5,}")
_COMPOUND = re.compile(r"\b[^\W\d_]+-[^\W\d_]+")
# PDFium puts U+FFFE for a hyphen at the end of a line, and no line break.
_BROKEN_WORD = re.compile(r"\b(\w+)\ufffe(\w*)(\S*)\s?")


def read(file: InputFile) -> Iterator[str]:
    margins: set[str] = set()
    compounds: set[str] = set()
    last: list[str] = []  # A page's last paragraph may go on in the next.
    for page in _pages(file):
        lines = _without_running_heads(_lines(page, compounds), margins)
        paragraphs = list(unwrap(last + lines, width_of(lines)))
        yield from paragraphs[:-1]
        last = paragraphs[-1:]
    if not last:
        raise NoTextError(f"{file.name} has no text, only pictures. Run OCR on it first.")
    yield from last


def _pages(file: InputFile) -> Iterator[str]:
    with file.stream.open() as stream:
        content = b"".join(itertools.islice(iter(lambda: stream.read(10**6), b""), _MOST_MB + 1))
    if len(content) > LARGEST_IN_MEMORY:
        raise NextwordError(
            f"{file.name} is a PDF file of over {_MOST_MB} MB. Save it as text with `pdftotext`."
        )
    _check_unpacked(content, file)
    with file.parsed_as("PDF file"):
        with _PDFIUM:
            document = _open(content, file.name)
            count = len(document)
        try:
            for number in range(count):
                with _PDFIUM, closing(document[number]) as page:
                    text = page.get_textpage().get_text_range()
                yield text
        finally:
            with _PDFIUM:
                document.close()


def _open(content: bytes, name: str) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        if "password" in str(error):
            raise NoTextError(f"{name} is encrypted. Save a copy without a password.") from error
        raise


def _check_unpacked(content: bytes, file: InputFile) -> None:
    """Measure the deflated parts other than pictures, since PDFium takes no limit."""
    size, view = 0, memoryview(content)
    for stream in _STREAM.finditer(content):
        description = content[max(0, stream.start() - 500) : stream.start()].rpartition(b" obj")[2]
        if re.search(rb"/Subtype\s*/Image", description):
            continue
        inflater, position = zlib.decompressobj(), stream.end()
        with suppress(zlib.error):
            while not inflater.eof and position < len(content):
                size += len(inflater.decompress(view[position : position + _STEP]))
                position += _STEP
                file.stream.check_unpacked(size)


def _lines(page: str, compounds: set[str]) -> list[str]:
    """A hyphen at a line's end stays in a word that has it elsewhere, as `compounds` records."""
    compounds.update(_COMPOUND.findall(page.lower()))

    def rejoined(match: re.Match[str]) -> str:
        start, end, rest = match.groups()
        is_compound = not end[:1].islower() or f"{start}-{end}".lower() in compounds
        return f"{start}{'-' * is_compound}{end}{rest}\n"

    page = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), page)
    page = "\n".join(" ".join(line.split()) for line in _DOT_LEADER.sub(" ", page).split("\n"))
    return list(filter(None, _BROKEN_WORD.sub(rejoined, page).split("\n")))


def _without_running_heads(lines: list[str], margins: set[str]) -> list[str]:
    """Drop a first or last line that is a number or, but for numbers, one of earlier `margins`."""
    edges = {at: re.sub(r"[\d\s]+", "", lines[at]) for at in (0, len(lines) - 1) if len(lines) > 3}
    dropped = {at for at, words in edges.items() if not words or words in margins}
    margins.update(edges.values())
    return [line for at, line in enumerate(lines) if at not in dropped]
