"""Parquet, through pyarrow."""

from collections.abc import Iterator
from typing import Any

from nextword.corpus.blocks import Document
from nextword.corpus.input_file import InputFile
from nextword.corpus.readers.records import choose_field, sample_of, texts
from nextword.errors import missing_extra

_BATCH_ROWS = 1024
_NUMBERS = ("INT32", "INT64", "FLOAT", "DOUBLE")


def read(file: InputFile) -> Iterator[Document]:
    try:
        from pyarrow.parquet import ParquetFile
    except ImportError as error:
        raise missing_extra(
            f"{file.name} is a Parquet file, which needs pyarrow.", "parquet"
        ) from error
    with file.parsed_as("Parquet file"), file.stream.unpacked().open_stored() as stored:
        table = ParquetFile(stored)
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        file.stream.check_unpacked(sum(group.total_byte_size for group in groups))
        # Images and sound are never loaded.
        columns = [leaf.path for leaf in table.schema if leaf.logical_type.type == "STRING"]
        numbers = [
            leaf.path
            for leaf in table.schema
            if leaf.physical_type in _NUMBERS and leaf.logical_type.type in ("NONE", "INT")
            if "." not in leaf.path
        ]
        field = choose_field(sample_of(_records(table, columns + numbers)), file)
        top = field.split(".")[0]
        own = [column for column in columns if column.split(".")[0] == top]
        by = f".{file.reading.by}"
        labels = [leaf.path for leaf in table.schema if _keys(leaf.path).endswith(by)]
        counts = [file.count_column] if file.count_column else []
        wanted = list(dict.fromkeys((own or columns) + labels + counts))
        yield from texts(_records(table, wanted), field, file)


def _keys(path: str) -> str:
    """Return a column's path after a dot, without the steps that Parquet adds for a list."""
    return "." + path.replace(".list.element", "").replace(".list.item", "")


def _records(table: Any, columns: list[str]) -> Iterator[Any]:
    for batch in table.iter_batches(_BATCH_ROWS, columns=columns, use_threads=False):
        yield from batch.to_pylist()
