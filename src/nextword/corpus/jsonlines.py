"""JSON Lines: an object, or a string, on each line."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from nextword.corpus.columns import choose_column
from nextword.corpus.tables import SKIPPED_ROWS
from nextword.errors import NextwordError

_BARE_STRING = "text"


@dataclass(frozen=True)
class JsonLines:
    column: str
    """A key, with dots between the keys of nested objects."""

    def documents(self, lines: Iterable[str], name: str, repairs: Counter[str]) -> Iterator[str]:
        for record in _records(lines, name):
            if text := record.get(self.column):
                yield text
            else:
                repairs[SKIPPED_ROWS] += 1


def is_json_lines(lines: list[str]) -> bool:
    try:
        return isinstance(json.loads(next(filter(str.strip, lines), "")), dict)
    except (ValueError, RecursionError):
        return False


def find_field(lines: list[str], name: str, wanted: str | None) -> JsonLines:
    records = list(_records(lines, name))
    keys = list(dict.fromkeys(key for record in records for key in record))
    if not keys:
        raise NextwordError(f"The records of {name} hold no text.")
    columns = [[record[key] for record in records if key in record] for key in keys]
    return JsonLines(keys[choose_column(keys, columns, wanted, name)])


def _records(lines: Iterable[str], name: str) -> Iterator[dict[str, str]]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            value = json.loads(line, strict=False)
            if isinstance(value, list):
                raise ValueError("an array")
            yield dict(_strings(value, ""))
        except (ValueError, RecursionError) as error:
            raise NextwordError(
                f"Line {number:,} of {name} is not a whole JSON object. JSON Lines has one on "
                "each line; `jq -c '.[]'` makes that from an array."
            ) from error


def _strings(value: Any, path: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield path or _BARE_STRING, value
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield from _strings(inner, f"{path}.{key}" if path else key)
