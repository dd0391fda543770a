"""JSON: a record on each line, an array of records, or one nested document."""

import itertools
import json
import re
from collections.abc import Iterator
from typing import Any

from nextword.corpus.blocks import Document
from nextword.corpus.input_file import InputFile
from nextword.corpus.lines import lines_of
from nextword.corpus.readers.records import choose_field, sample_of, texts
from nextword.corpus.streams import LARGEST_IN_MEMORY, NoTextError
from nextword.errors import NextwordError

_DECODER = json.JSONDecoder(strict=False)
_SPACE = re.compile(r"\s*")


def read(file: InputFile) -> Iterator[Document]:
    records = _records(file)
    try:
        sample = sample_of(records)
        yield from texts(itertools.chain(sample, records), choose_field(sample, file), file)
    except RecursionError as error:
        raise NoTextError(f"{file.name} is nested too deeply to be read as JSON.") from error


def _records(file: InputFile) -> Iterator[Any]:
    filled = list(itertools.islice(filter(str.strip, lines_of(file.peek())), 2))
    if len(filled) > 1:
        try:
            _DECODER.decode(filled[0])
        except ValueError:
            pass
        else:
            return _line_by_line(file)
    return _all_at_once(file)


def _line_by_line(file: InputFile) -> Iterator[Any]:
    for number, line in enumerate(file.lines(), 1):
        try:
            if line.strip():
                yield _DECODER.decode(line)
        except ValueError as error:
            raise NextwordError(
                f"Line {number:,} of {file.name} is not a whole JSON record, as the lines above "
                "it are. Mend or delete it."
            ) from error


def _all_at_once(file: InputFile) -> Iterator[Any]:
    content = bytearray()
    for block in file.blocks():
        content += block
        if len(content) > LARGEST_IN_MEMORY:
            raise NextwordError(
                f"{file.name} is one JSON document of over {LARGEST_IN_MEMORY // 10**6} MB. "
                "Put a record on each line, as `jq -c '.[]'` does for an array."
            )
    text, end = content.decode().strip(), 0
    del content
    while end < len(text):  # jq writes one indented value after another.
        try:
            value, end = _DECODER.raw_decode(text, _SPACE.match(text, end).end())  # type: ignore[union-attr]
        except ValueError as error:
            raise NoTextError(
                f"{file.name} is not valid JSON ({error}). Mend it, or read it with --format text."
            ) from error
        yield from value if isinstance(value, list) else [value]
