"""Nested records, from JSON or Parquet: finding the field that holds the text, and reading it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from nextword.corpus.blocks import Document
from nextword.corpus.input_file import SAMPLE_LINES, SAMPLE_SIZE, InputFile
from nextword.corpus.readers.columns import (
    PROSE_WORDS,
    SKIPPED_ROWS,
    choose_column,
    is_text_name,
    wordiness,
)
from nextword.corpus.readers.counts import choose_counts, with_count
from nextword.corpus.streams import NoTextError

# The field of strings that stand under no key.
_BARE_STRING = "text"
# A chat's `content` is a string in one message, and a list of {"text": ...} in the next.
_IN_PARTS = ".text"
_ID = re.compile(r"\d+|(?=.*\d)[\da-fA-F-]{16,}")
_MOST_FIELDS = 200
_SAMPLE_CELLS = 1000
_DOCUMENT_WORDS = 30


def sample_of(records: Iterator[Any]) -> list[Any]:
    """Take from `records` enough of them to show their fields."""
    sample, size = [], 0
    for record in records:
        sample.append(record)
        size += sum(len(text) for _, text in _strings(record))
        if (size > SAMPLE_SIZE and len(sample) > SAMPLE_LINES) or size > 100 * SAMPLE_SIZE:
            break
        if len(sample) > SAMPLE_SIZE:
            break
    return sample


def choose_field(sample: list[Any], file: InputFile) -> str:
    """Return the keys that lead to the text, with dots between them."""
    fields: dict[str, list[str]] = defaultdict(list)
    for record in sample:
        for path, text in _strings(record):
            fields[path].append(text)
    wanted = file.wanted_column
    if wanted is None:
        for path in [path for path in fields if path.endswith(_IN_PARTS)]:
            if (outer := path.removesuffix(_IN_PARTS)) in fields:
                fields[outer] += fields.pop(path)
        fields = _without_metadata(fields)
        # One object is more often a program's settings than a document.
        if not file.named and len(sample) == 1 and all(map(_is_setting, fields.items())):
            raise NoTextError(f"{file.name} holds settings, not text. To read it, give --column.")
    elif wanted not in fields:
        # `content` will do for `messages.content`.
        wanted = next((path for path in fields if path.endswith(f".{wanted}")), wanted)
    if not fields:
        raise NoTextError(f"The records of {file.name} hold no text.")
    columns = [cells[:_SAMPLE_CELLS] for cells in fields.values()]
    place = choose_column(list(fields), columns, wanted, file.name)
    file.column = list(fields)[place]
    numbers = _numbers(sample[:_SAMPLE_CELLS])
    names, columns = [*fields, *numbers], [*columns, *numbers.values()]
    counts = choose_counts(names, columns, place, file.wanted_counts, file.name)
    file.count_column = None if counts.place is None else names[counts.place]
    file.doubt = counts.doubt
    return file.column


def _numbers(records: list[Any]) -> dict[str, list[str]]:
    """Return the outermost fields that hold numbers, any of which may be a count."""
    numbers: dict[str, list[str]] = defaultdict(list)
    for record in records:
        for key, value in record.items() if isinstance(record, dict) else ():
            if type(value) in (int, float) and len(record) <= _MOST_FIELDS:
                numbers[key].append(str(value))
    return numbers


def texts(records: Iterable[Any], field: str, file: InputFile) -> Iterator[Document]:
    paths = (field, field + _IN_PARTS)
    by = file.reading.by
    for record in records:
        is_empty = True
        for file.group, part, start in (
            [("", record, "")] if by is None else _parts(record, str(by))
        ):
            for path, text in _strings(part, start):
                if path in paths and text.strip():
                    is_empty = False
                    if file.count_column is None:
                        yield text
                    else:
                        count = str(_look_up(record, file.count_column))
                        yield from with_count(text, count, file.name, file.repairs)
        if is_empty:
            file.repairs[SKIPPED_ROWS] += 1


def _parts(value: Any, by: str, path: str = "") -> Iterator[tuple[str, Any, str]]:
    """Yield the outermost objects that have the field `by`, and whatever lies outside them.

    Each comes between that field's value and its own keys.
    """
    label = _look_up(value, by.removeprefix(f"{path}."))
    if label is None and isinstance(value, dict):
        for key, inner in value.items():
            yield from _parts(inner, by, _inner_path(value, key, path))
    elif isinstance(value, list) and all(isinstance(inner, dict) for inner in value):
        for inner in value:
            yield from _parts(inner, by, path)
    else:
        yield "" if label is None else str(label), value, path


def _look_up(value: Any, keys: str) -> Any:
    """Return the single value that keys such as `user.name` lead to, or None."""
    if not isinstance(value, dict):
        return None
    if keys in value:
        return None if isinstance(value[keys], dict | list) else value[keys]
    first, _, rest = keys.partition(".")
    return _look_up(value.get(first), rest)


def _without_metadata(fields: dict[str, list[str]]) -> dict[str, list[str]]:
    """Leave out a field such as a chat's name, which stands once beside a list of messages."""
    words = {path: wordiness(cells[:_SAMPLE_CELLS]) for path, cells in fields.items()}
    lists = [path for path in fields if words[path] > 1 or (words[path] and is_text_name(path))]

    def is_outweighed(path: str, other: str) -> bool:
        count, other_count = len(fields[path]), len(fields[other])
        has_more_words = words[other] * other_count > words[path] * count
        is_deeper = other.count(".") > path.count(".")
        return is_deeper and other_count >= count and (is_text_name(other) or has_more_words)

    return {
        path: cells
        for path, cells in fields.items()
        if is_text_name(path) or not any(is_outweighed(path, other) for other in lists)
    }


def _is_setting(field: tuple[str, list[str]]) -> bool:
    path, cells = field
    words = wordiness(cells[:_SAMPLE_CELLS])
    is_writing = words >= _DOCUMENT_WORDS or (words >= PROSE_WORDS and len(cells) > 2)
    return not is_writing and not is_text_name(path)


def _strings(value: Any, path: str = "") -> Iterator[tuple[str, str]]:
    """Yield each string with its keys. Places in a list, and keys that are ids, do not count."""
    if isinstance(value, str):
        yield path or _BARE_STRING, value
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield from _strings(inner, _inner_path(value, key, path))
    elif isinstance(value, list):
        kinds = set(map(type, value))
        if kinds == {str, dict}:  # One message in pieces, where a link or bold type starts.
            pieces = (item if isinstance(item, str) else item.get("text") for item in value)
            yield path or _BARE_STRING, "".join(piece for piece in pieces if isinstance(piece, str))
            return
        is_row = str in kinds and not kinds.isdisjoint((int, float))
        for number, inner in enumerate(value, 1):
            yield from _strings(inner, _join(path, str(number)) if is_row else path)


def _inner_path(value: dict[str, Any], key: str, path: str) -> str:
    is_id = len(value) > _MOST_FIELDS or _ID.fullmatch(key)
    return path if is_id else _join(path, key)


def _join(path: str, key: str) -> str:
    return f"{path}.{key}" if path else key
