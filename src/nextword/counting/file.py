"""The count file: a header, compressed blocks, and an index. docs/scale.md describes it."""

import json
import struct
import zlib
from collections.abc import Iterator, Set
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword.corpus.streams import Stream, explained
from nextword.counting.shards import FORM_MASK, Shard
from nextword.counting.spread import CODE_LINES, COLUMNS, MARKS, Uses, count_uses, guess_spread
from nextword.counting.version_1 import merged_forms, replace_forms
from nextword.errors import NextwordError
from nextword.execution.storage import Store
from nextword.model.tables import MAX_ORDER
from nextword.text.characters import Bytes
from nextword.text.shapes import CAPITALS
from nextword.text.strings import Ids, Strings
from nextword.text.tokenizer import END, MARKERS

FORMAT_VERSION = 2
SIGNATURE = b"\x89nextword counts"
BLOCK_ROWS = 1 << 18

# The signature, the version, and the index's place, size and checksum.
_HEADER = struct.Struct("<16sIQII")
_MARKER_LINES = Strings.of(MARKERS).text.tobytes()
_MISFITS = (ArithmeticError, LookupError, RecursionError, TypeError, ValueError, zlib.error)


class Origin(NamedTuple):
    """How the text was counted. Counts can be added up only if this agrees."""

    order: int
    language: str
    cleaning: dict[str, Any]


class Packed(NamedTuple):
    content: bytes
    length: int
    """The values in each of its fields."""


def pack_fields(fields: NDArray[Any]) -> Packed:
    """Compress equally long fields, each as its lowest bytes, then its next, and so on.

    In sorted rows, and in small numbers, that makes long runs of one byte.
    """
    little = np.ascontiguousarray(fields, fields.dtype.newbyteorder("<"))
    planes = little.view(np.uint8).reshape(*fields.shape, fields.itemsize).transpose(0, 2, 1)
    compressor = zlib.compressobj(1, strategy=zlib.Z_RLE)
    return Packed(compressor.compress(planes.tobytes()) + compressor.flush(), fields.shape[1])


class CountWriter:
    def __init__(self, file: BinaryIO, origin: Origin, whole: Shard, offensive: Set[str]) -> None:
        """`whole` has the forms, uses, words and lines of all the text."""
        self._file = file
        file.write(bytes(_HEADER.size))
        uses, spread = (
            self._write(pack_fields(fields)) for fields in np.split(whole.uses[:].T, [CODE_LINES])
        )
        self._index = origin._asdict() | self._describe(whole)
        self._index |= {"uses": uses, "spread": spread, "rows": [], "samples": []}
        if offensive:
            self._index["offensive"] = sorted(offensive)

    def add_rows(self, packed: Packed) -> None:
        """The fields are the forms of the n-gram and before it, the shape, and the weight."""
        self._index["rows"].append(self._write(packed))

    def add_sample(self, shard: Shard) -> None:
        tokens = self._write(pack_fields(shard.tokens[:][None]))
        self._index["samples"].append(self._describe(shard) | {"tokens": tokens})

    def finish(self) -> None:
        index = json.dumps(self._index, sort_keys=True, separators=(",", ":")).encode()
        place = self._write(Packed(index, 0))[:3]
        self._file.seek(0)
        self._file.write(_HEADER.pack(SIGNATURE, FORMAT_VERSION, *place))

    def _describe(self, shard: Shard) -> dict[str, Any]:
        forms = self._write(pack_fields(shard.form_lines[:][None]))
        return {"forms": forms, "words": shard.words, "lines": shard.lines}

    def _write(self, packed: Packed) -> list[int]:
        place = [self._file.tell(), len(packed.content), zlib.crc32(packed.content), packed.length]
        self._file.write(packed.content)
        return place


def is_count_file(stream: Stream) -> bool:
    with explained(stream.name), stream.open_stored() as file:
        return file.read(len(SIGNATURE)) == SIGNATURE


class CountFile:
    """Every value is checked as it is read, since kernels use them as unchecked indices."""

    def __init__(self, stream: Stream) -> None:
        self.name, self._stream = stream.name, stream
        with explained(self.name), stream.open_stored() as file:
            header = file.read(_HEADER.size)
        if len(header) < _HEADER.size:
            raise self._incomplete(f"at least {_HEADER.size}")
        _, version, offset, size, checksum = _HEADER.unpack(header)
        if version > FORMAT_VERSION:
            raise NextwordError(
                f"{self.name} has format version {version}, from a newer nextword; this one reads "
                f"up to version {FORMAT_VERSION}. Upgrade nextword."
            )
        self._version = version
        if offset + size > stream.stored_size:
            raise self._incomplete(f"{offset + size:,}")
        with _reading(self.name):
            _check(version > 0 and offset + size == stream.stored_size)
            self._index = json.loads(_Block(stream, offset, size, checksum, 0).content())
            self.origin = Origin(*(self._index[name] for name in Origin._fields))
            _check(tuple(map(type, self.origin)) == (int, str, dict))
            _check(1 <= self.origin.order <= MAX_ORDER)
            self.offensive = frozenset(self._index.get("offensive", ()))
            _check(all(type(word) is str and word.isprintable() for word in self.offensive))

    def shards(self, store: Store) -> list[Shard]:
        """Return a shard of the counts, then those of the sampled lines, which the counts lack."""
        with _reading(self.name):
            whole, forms = self._shard(self._index)
            whole.uses = uses = self._uses(whole.forms)
            merged = merged_forms(whole.forms, count_uses(uses)) if self._version == 1 else {}
            whole.form_lines = replace_forms(whole.forms, merged).text
            samples = [
                self._sample(entry, merged).kept_in(store) for entry in self._index["samples"]
            ]
            whole.words -= sum(sample.words for sample in samples)
            whole.lines -= sum(sample.lines for sample in samples)
            _check(min(whole.words, whole.lines) >= 0)
            blocks = [self._block(place) for place in self._index["rows"]]
            _check(bool(blocks or samples) and all(0 < b.length <= BLOCK_ROWS for b in blocks))
        whole.saved = [_StoredRows(block, max(self.origin.order, 2), forms) for block in blocks]
        return [whole.kept_in(store), *samples]

    def _uses(self, forms: Strings) -> Uses:
        counts = self._block(self._index["uses"]).fields(2, np.int64)
        _check(counts.shape[1] == forms.size)
        uses = np.zeros((forms.size, COLUMNS), np.int64)
        uses[:, :CODE_LINES] = counts.T
        if self._version == 1:
            guess_spread(uses, forms)
        else:
            spread = self._block(self._index["spread"])
            uses[:, CODE_LINES:] = spread.fields(COLUMNS - CODE_LINES, np.int64).T
        _check(uses.min() >= 0 and uses[:, :MARKS].max() < 1 << 40)
        return uses

    def _sample(self, entry: dict[str, Any], merged: dict[str, str]) -> Shard:
        shard, forms = self._shard(entry)
        shard.form_lines = replace_forms(shard.forms, merged).text
        [tokens] = self._block(entry["tokens"]).fields(1, np.uint32)
        _check((tokens & FORM_MASK).max() < forms and tokens[-1] & FORM_MASK == END)
        shard.tokens, shard.uses = tokens, np.zeros((forms, COLUMNS), np.int64)
        return shard

    def _shard(self, entry: dict[str, Any]) -> tuple[Shard, int]:
        """Return a shard that has only its forms and totals, and the number of its forms."""
        lines: Bytes = self._block(entry["forms"]).fields(1, np.uint8)[0]
        text = lines.tobytes()
        _check(text.startswith(_MARKER_LINES) and text.decode().endswith("\n"))
        _check(b"\n\n" not in text and b"\0" not in text)
        words, line_count = _whole_numbers([entry["words"], entry["lines"]])
        nothing = np.empty(0, np.uint32)
        return Shard(lines, nothing, nothing, words, line_count), text.count(b"\n")

    def _block(self, place: list[int]) -> "_Block":
        return _Block(self._stream, *_whole_numbers(place))

    def _incomplete(self, expected: str) -> NextwordError:
        return NextwordError(
            f"{self.name} is incomplete: it has {self._stream.stored_size:,} of {expected} bytes. "
            "Copy it again, or make it again with `nextword count`."
        )


@dataclass(frozen=True)
class _Block:
    stream: Stream
    offset: int
    size: int
    checksum: int
    length: int

    def content(self) -> bytes:
        _check(self.offset + self.size <= self.stream.stored_size)
        with explained(self.stream.name), self.stream.open_stored() as file:
            file.seek(self.offset)
            content = file.read(self.size)
        _check(zlib.crc32(content) == self.checksum)
        return content

    def fields(self, count: int, dtype: type[np.generic]) -> NDArray[Any]:
        """Return the first `count` fields."""
        little = np.dtype(dtype).newbyteorder("<")
        _check(self.length > 0)
        size = count * little.itemsize * self.length
        planes = np.frombuffer(zlib.decompressobj().decompress(self.content(), size), np.uint8)
        planes = planes.reshape(count, little.itemsize, self.length)
        fields = np.empty((count, self.length, little.itemsize), np.uint8)
        for byte in range(little.itemsize):
            fields[:, :, byte] = planes[:, byte]
        return fields.view(little).reshape(count, self.length).astype(dtype, copy=False)


@dataclass(frozen=True)
class _StoredRows:
    block: _Block
    order: int
    forms: int

    @property
    def size(self) -> int:
        return self.block.length

    def pairs(self) -> Ids:
        with _reading(self.block.stream.name):
            pairs = self.block.fields(2, np.uint32)
            _check(pairs.max() < self.forms)
        return pairs

    def fields(self, order: int) -> list[Ids]:
        with _reading(self.block.stream.name):
            fields = self.block.fields(self.order + 3, np.uint32)
            _check(fields[:-2].max() < self.forms)
            _check(fields[-2].max() <= CAPITALS and fields[-1].min() > 0)
        return [*fields[:order], *fields[-3:]]


def _whole_numbers(values: list[Any]) -> list[int]:
    _check(all(type(value) is int and 0 <= value < 1 << 48 for value in values))
    return values


def _check(holds: bool | np.bool_) -> None:
    if not holds:
        raise ValueError


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except _MISFITS as error:
        raise NextwordError(
            f"{name} is damaged. Copy it again, or make it again with `nextword count`."
        ) from error
