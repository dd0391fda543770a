"""The frequency tables: columns for a data frame, and CSV files for a spreadsheet."""

import csv
import io
from collections.abc import Iterator, Mapping
from pathlib import Path

from nextword.errors import NextwordError
from nextword.exploration.frequencies import top
from nextword.exploration.ngrams import ORDER, tabled_from
from nextword.exploration.study import Study
from nextword.files import PathLike, check_target, replacing

Table = dict[str, list[str] | list[int]]

_ORDERS = {"words": 1} | {f"{order}grams": order for order in range(2, ORDER + 1)}
# Excel reads UTF-8 only after a byte order mark.
_ENCODING = "utf-8-sig"
_SIGNATURE = '"text","count"'.encode(_ENCODING)


class Tables(Mapping[str, Table]):
    """Each table has `text`, `count`, and a count for each source if there are several."""

    def __init__(self, study: Study, most_rows: int) -> None:
        self._words = study.lexicon.written
        self._listed = {name: study.ngrams.listed(order) for name, order in _ORDERS.items()}
        self._labels = [part.label for part in study.parts] if len(study.parts) > 1 else []
        self._most_rows = most_rows
        self._least = tabled_from(study.lexicon, most_rows)

    def __getitem__(self, name: str) -> Table:
        listed = self._listed[name]
        totals, most_rows = listed.counts[-1], len(self._words)
        if name != "words":
            totals, most_rows = totals * (totals >= self._least), self._most_rows
        words, counts = listed.take(top(totals, most_rows))
        columns = [map(self._words.__getitem__, place) for place in words.tolist()]
        return {
            "text": list(map(" ".join, zip(*columns, strict=True))),
            "count": counts[-1].tolist(),
            **{f"count in {label}": counts[row].tolist() for row, label in enumerate(self._labels)},
        }

    def __iter__(self) -> Iterator[str]:
        return iter(_ORDERS)

    def __len__(self) -> int:
        return len(_ORDERS)

    def save(self, folder: PathLike) -> None:
        """Write a CSV file for each table.

        No cell can be taken for a formula: the tokenizer lets no `=`, `+`, `-` or `@` into a word,
        and a heading opens with `count`.
        """
        for name, path in prepare_folder(folder).items():
            table, text = self[name], io.StringIO()
            writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
            writer.writerow(table)
            writer.writerows(zip(*table.values(), strict=True))
            with replacing(path) as file:
                file.write(text.getvalue().encode(_ENCODING))


def prepare_folder(folder: PathLike) -> dict[str, Path]:
    """Return where each table goes, having made sure that none takes the place of other data."""
    place = Path(folder).expanduser()
    try:
        place.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise NextwordError(
            f"Cannot make the folder {folder}: {error.strerror}. Name another for the tables."
        ) from error
    paths = {name: place / f"{name}.csv" for name in _ORDERS}
    for path in paths.values():
        check_target(path, "table", _SIGNATURE)
    return paths
