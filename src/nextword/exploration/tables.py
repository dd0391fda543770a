"""The frequency tables: columns for a data frame, and CSV files for a spreadsheet."""

import csv
import io
from collections.abc import Iterator, Mapping

from nextword.exploration.frequencies import top
from nextword.exploration.ngrams import ORDER, tabled_from
from nextword.exploration.study import Study
from nextword.file_kinds import Kind
from nextword.files import PathLike
from nextword.outputs import Output, check_outputs, make_folder

Table = dict[str, list[str] | list[int]]

_ORDERS = {"words": 1} | {f"{order}grams": order for order in range(2, ORDER + 1)}
# Excel reads UTF-8 only after a byte order mark.
_ENCODING = "utf-8-sig"


class Tables(Mapping[str, Table]):
    """Each table has `text`, `count`, and a count for each source if there are several."""

    def __init__(self, study: Study, most_rows: int, inputs: list[str]) -> None:
        self.inputs = inputs
        """The names of the files that were counted."""
        self._words = study.lexicon.written
        self._listed = {name: study.ngrams.listed(order) for name, order in _ORDERS.items()}
        self._labels = [part.label for part in study.parts] if len(study.parts) > 1 else []
        self._most_rows = most_rows
        self._least = tabled_from(study.lexicon, most_rows)

    def __getitem__(self, name: str) -> Table:
        if name not in self._listed:
            raise KeyError(f"{name}: the tables are {', '.join(self)}; the figures are in `tidy`")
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

    def __repr__(self) -> str:
        return f"<Tables: {', '.join(self)}>"

    def save(self, folder: PathLike) -> None:
        """Write a CSV file for each table.

        No cell can be taken for a formula: the tokenizer lets no `=`, `+`, `-` or `@` into a word,
        and a heading opens with `count`.
        """
        outputs = table_outputs(folder)
        check_outputs(list(outputs.values()), self.inputs)
        for name, output in outputs.items():
            table, text = self[name], io.StringIO()
            writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
            writer.writerow(table)
            writer.writerows(zip(*table.values(), strict=True))
            with output.open() as file:
                file.write(text.getvalue().encode(_ENCODING))


def table_outputs(folder: PathLike) -> dict[str, Output]:
    """Make the folder, and return where each table goes."""
    place = make_folder(folder)
    return {name: Output(place / f"{name}.csv", Kind.FREQUENCIES) for name in _ORDERS}
