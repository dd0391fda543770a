"""Choosing the reader of a file.

A format is a row of `FORMATS` and a module of this package with one function,
`read(file: InputFile) -> Iterator[Document]`, which yields the documents. The module is imported
when a file needs it. Plain text has none: its blocks go on as they are.
"""

import importlib
import re
import zipfile
from collections.abc import Iterator
from typing import NamedTuple

from nextword.corpus.archives import ZIP_SIGNATURE
from nextword.corpus.blocks import Document, text_of
from nextword.corpus.input_file import InputFile
from nextword.corpus.readers import frequencies
from nextword.corpus.readers.counts import NO_COUNTS, Verdict, without_total
from nextword.corpus.readers.delimited import looks_like_table
from nextword.corpus.streams import EmptyError, NoTextError
from nextword.file_kinds import Kind, opening_of

TEXT, FREQUENCIES, ANDROID = "text", "frequencies", "aosp"
_START = rb"(?is)(\xef\xbb\xbf)?\s*"
_XML_PROLOGUE = rb"(<\?xml[^>]*>\s*)?(?><!--.*?-->\s*)*+"
_HEADER = rb"(?>[\w-]+:[^\n]*\n([ \t][^\n]*\n)*)"
_MBOX = rb"From \S+ [^\n]*\d:\d\d[^\n]*\n" + _HEADER
# A person may start a note with "From:" and "Subject:", but only a program writes these others.
_MESSAGE = rb"(?=%s*from:)%s*(message-id|mime-version|content-type|received):" % (_HEADER, _HEADER)


class Format(NamedTuple):
    module: str
    extensions: str = ""
    signature: bytes | None = None
    """A pattern for the first bytes, which counts for more than the extension."""
    zip_folder: str | None = None
    """The folder that marks a zip archive as a document of this format."""


FORMATS = {
    "csv": Format("delimited", "csv"),
    "tsv": Format("delimited", "tsv tab"),
    "json": Format("json", "json"),
    "jsonl": Format("json", "jsonl ndjson"),
    "html": Format("html", "html htm xhtml", _START + _XML_PROLOGUE + rb"<(!doctype )?html\b"),
    "mail": Format("mail", "eml mbox mbx", _START + rb"(%s|%s)" % (_MBOX, _MESSAGE)),
    "pdf": Format("pdf", signature=rb"\s*%PDF-\d"),
    "docx": Format("docx", zip_folder="word/"),
    "xlsx": Format("xlsx", zip_folder="xl/"),
    "parquet": Format("parquet", signature=rb"PAR1[\0-\x1f]"),
    FREQUENCIES: Format("frequencies"),
    ANDROID: Format("android", "combined", _START + rb"(#[^\n]*\s+)*+dictionary=[^\n]*locale="),
}

# Text that is not writing, by its extension or its first bytes. In a folder it is left out.
_NOT_WRITING = {
    Kind.REPORT: ("", opening_of(Kind.REPORT) + rb'|\{\s*"findings": \['),
    Kind.FREQUENCIES: ("", opening_of(Kind.FREQUENCIES)),
    Kind.WORD_LIST: ("", opening_of(Kind.WORD_LIST)),
    "an ARPA model": ("arpa", opening_of(Kind.ARPA)),
    "a drawing": ("svg", _START + _XML_PROLOGUE + rb"<(!doctype )?svg\b"),
    "a style sheet or script": ("css js", None),
}
_SIGNATURE_BYTES = 32_000
_JSON_OBJECT = re.compile(r'\s*(\[\s*)?\{\s*"[^"]*"\s*:')


def choose_format(file: InputFile) -> str:
    if not file.head:
        raise EmptyError(f"{file.name} is empty.")
    if file.reading.format:
        return file.reading.format
    head, extension = file.head[:_SIGNATURE_BYTES], file.stream.extension
    for kind, (extensions, signature) in {} if file.named else _NOT_WRITING.items():
        if extension in extensions.split() or (signature and re.match(signature, head, re.DOTALL)):
            raise NoTextError(f"{file.name} is {kind}. To read it, name it on its own.")
    parts = _zip_parts(file) if head.startswith(ZIP_SIGNATURE) else []
    for name, known in FORMATS.items():
        if known.signature and re.match(known.signature, head):
            return name
        if known.zip_folder and any(part.startswith(known.zip_folder) for part in parts):
            return name
    for name, known in FORMATS.items():
        if extension in known.extensions.split():
            return FREQUENCIES if name == "tsv" and _is_frequency_list(file) else name
    lines, _ = file.sample
    if _JSON_OBJECT.match("\n".join(lines[:10])):
        return "json"
    if looks_like_table(lines, file.wanted_column, file.wanted_counts):
        return "csv"
    return FREQUENCIES if _is_frequency_list(file) else TEXT


def _is_frequency_list(file: InputFile) -> bool:
    lines, wanted = file.sample[0], file.wanted_counts
    if wanted == NO_COUNTS or looks_like_table(lines, file.wanted_column, wanted):
        return False
    verdict = frequencies.judge(lines)
    if verdict is Verdict.DOUBTFUL:
        file.doubt = (
            f"The lines of {file.name} have numbers, which are read as text. If they say how "
            f"often each line occurs, give --format {FREQUENCIES}."
        )
    return verdict is Verdict.COUNTS


def is_misnamed(format: str, extension: str) -> bool:
    """Tell whether a file that is also readable as lines was read as its name does not suggest."""
    return format in ("html", "mail") and extension not in FORMATS[format].extensions.split()


def read(format: str, file: InputFile) -> Iterator[Document]:
    size = 0
    reader = importlib.import_module(f"{__name__}.{FORMATS[format].module}")
    for document in without_total(reader.read(file), file.repairs):
        # Spreadsheets and Parquet store a repeated text once, so their size does not bound it.
        size += len(text_of(document))
        file.stream.check_unpacked(size)
        yield document


def _zip_parts(file: InputFile) -> list[str]:
    with file.parsed_as("document"), file.stream.unpacked().open_stored() as stored:
        return zipfile.ZipFile(stored).namelist()
