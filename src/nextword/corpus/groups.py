"""Splitting tables into sources by the values of one column, as `--by` asks."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from nextword.corpus import readers, sampling
from nextword.corpus.blocks import Block, Counts, Document, counted_blocks_of, text_of
from nextword.corpus.lines import BLOCK_SIZE
from nextword.corpus.reading import Reading
from nextword.corpus.source import Source
from nextword.corpus.streams import Spool
from nextword.errors import NextwordError

MAX_GROUPS = 10_000

Spans = list[tuple[int, int, Counts | None]]


@dataclass(kw_only=True)
class Group(Source):
    """The rows that share a value, which is its name. They may come from several tables."""

    spool: Spool
    spans: Spans
    """Where each of its blocks starts in the spool, its size, and the counts of its lines."""

    def _documents(self, repairs: Counter[str]) -> Iterator[Block]:
        first = self._reading.first_lines
        return self._stored() if first is None else sampling.first_lines(self._stored(), first)

    def _stored(self) -> Iterator[Block]:
        with self.spool.open_stored() as file:
            for start, size, counts in self.spans:
                file.seek(start)
                yield Block(file.read(size), counts, self.is_word_list)


def split_tables(sources: list[Source], reading: Reading) -> tuple[list[Source], list[Source]]:
    """Return the sources with groups in place of the tables, and those tables.

    Each table is read once, however many groups it has.
    """
    if reading.by is None:
        return sources, []
    tables = [source for source in sources if source.is_table]
    if not tables:
        raise NextwordError(
            f"--by splits a table, and {sources[0].name} is not one. Leave it out, "
            "or give the whole table or data frame."
        )
    spans: dict[str, Spans] = defaultdict(list)
    has_counts = any(table.count_column is not None for table in tables)

    def blocks() -> Iterator[bytes]:
        start = 0
        for label, block in _labelled_blocks(_rows(tables, str(reading.by))):
            spans[label].append((start, len(block.text), block.counts if has_counts else None))
            start += len(block.text)
            yield block.text

    spool = Spool(tables[0].name, blocks())
    groups: list[Source] = [
        Group(
            name=label or f"no {reading.by}",
            size=round(sum(size for _, size, _ in spans[label]) * (reading.sample or 1)),
            format=readers.TEXT,
            encoding=None,
            column=None,
            is_hard_wrapped=False,
            _found=tables[0].found_without_repairs(),
            _reading=reading,
            is_word_list=all(table.is_word_list for table in tables),
            spool=spool,
            spans=spans[label],
        )
        for label in sorted(spans, key=_sort_key)
    ]
    groups += [source for source in sources if not source.is_table]
    for number, source in enumerate(groups):
        source.number = number
    return groups, tables


def _rows(tables: list[Source], by: str) -> Iterator[tuple[str, Document]]:
    labels: set[str] = set()
    for table in tables:
        has_values = False
        for value, document in table.grouped_documents():
            labels.add(label := _label(value))
            if len(labels) > MAX_GROUPS:
                raise NextwordError(
                    f"The column {by} of {table.name} has over {MAX_GROUPS:,} different values. "
                    "Give --by one that has few, such as a category."
                )
            has_values = has_values or bool(label)
            yield label, document
        if not has_values:
            raise NextwordError(f"No row of {table.name} has a value for {by!r}. Check --by.")


def _label(value: str) -> str:
    label = " ".join(value.split())
    # One missing value makes pandas write a whole column of integers as 1.0, 2.0 and so on.
    return label[:-2] if label.endswith(".0") and label[:-2].lstrip("-").isdecimal() else label


def _labelled_blocks(rows: Iterable[tuple[str, Document]]) -> Iterator[tuple[str, Block]]:
    """Sort rows into blocks of one label each, holding only so much text at a time."""
    waiting: dict[str, list[Document]] = defaultdict(list)
    size = 0

    def flush() -> Iterator[tuple[str, Block]]:
        while waiting:
            label, documents = waiting.popitem()
            yield from ((label, block) for block in counted_blocks_of(documents))

    for label, document in rows:
        waiting[label].append(document)
        size += len(text_of(document)) + 1
        if size >= 2 * BLOCK_SIZE:
            yield from flush()
            size = 0
    yield from flush()


def _sort_key(label: str) -> tuple[bool, float, str]:
    """Numbers come first, by their value, and the rows without a label last."""
    is_number = label.removeprefix("-").replace(".", "", 1).isdecimal()
    return not label, float(label) if is_number else math.inf, label
