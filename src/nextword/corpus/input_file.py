"""What a reader is given: the bytes of one input, and its lines if it asks for them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

from nextword.corpus.decoding import HEAD_SIZE, decode, guess_encoding, refuse_damaged_utf8
from nextword.corpus.lines import lines_of
from nextword.corpus.reading import Reading
from nextword.corpus.streams import EmptyError, NoTextError, Stream
from nextword.errors import NextwordError

SAMPLE_SIZE = 64_000
SAMPLE_LINES = 30
_LONGEST_SAMPLED = 2 * HEAD_SIZE
"""As a string, and in its copies, a line takes many times its bytes."""


@dataclass
class InputFile:
    """It serves one pass over an input."""

    stream: Stream
    reading: Reading
    named: bool
    """False for what merely lay in a folder or an archive, or matched a glob."""
    encoding: str | None
    """Guessed when lines are first asked for, unless it is known."""
    block_size: int = SAMPLE_SIZE
    repairs: Counter[str] = field(default_factory=Counter)
    column: str | None = None
    """Set by the reader of a table to the column that it chose."""
    group: str = ""
    """Set by the reader of a table, before each document, to its value in the column of `--by`."""
    count_column: str | None = None
    """Set by a reader that gives counts: to their column, or to "" in a list."""
    language: str = ""
    """Set by the reader of a format that states it."""
    doubt: str = ""
    """A sentence on numbers that may be counts, but are not read so."""

    @property
    def name(self) -> str:
        return self.stream.name

    @property
    def wanted_column(self) -> str | None:
        return None if self.reading.column is None else str(self.reading.column)

    @property
    def wanted_counts(self) -> str | None:
        return None if self.reading.count_column is None else str(self.reading.count_column)

    @cached_property
    def head(self) -> bytes:
        """More than `HEAD_SIZE` bytes, or else all."""
        with self.stream.open() as file:
            return file.read(HEAD_SIZE + 1)

    def blocks(self) -> Iterator[bytes]:
        return self._decode(self._chunks(self.block_size), self.repairs)

    def lines(self) -> Iterator[str]:
        return lines_of(self.blocks())

    def peek(self) -> Iterator[bytes]:
        """Yield small blocks, for a look at the start. No repair is counted."""
        chunks = [self.head] if len(self.head) <= SAMPLE_SIZE else self._chunks(SAMPLE_SIZE)
        return self._decode(chunks, Counter())

    @cached_property
    def sample(self) -> tuple[list[str], bool]:
        """The first lines, and whether they are all. A very long one is cut short."""
        lines: list[str] = []
        size = 0
        for block in self.peek():
            is_cut = len(block) > _LONGEST_SAMPLED
            text = block[:_LONGEST_SAMPLED].decode(errors="ignore")
            for line in text.removesuffix("\n").split("\n") if text else ():
                if size > (SAMPLE_SIZE if len(lines) > SAMPLE_LINES else HEAD_SIZE):
                    return lines, False
                lines.append(line)
                size += len(line) + 1
            if is_cut:
                return lines, False
        if not any(map(str.strip, lines)):
            raise EmptyError(f"{self.name} is empty.")
        return lines, True

    @contextmanager
    def parsed_as(self, kind: str) -> Iterator[None]:
        """Turn whatever a library raises for a damaged document into a message."""
        try:
            yield
        except (NextwordError, MemoryError):
            raise
        except Exception as error:
            cause = str(error)[:100] or type(error).__name__
            raise NoTextError(
                f"{self.name} is not a readable {kind} ({cause}). Copy or save it again."
            ) from error

    def _chunks(self, size: int) -> Iterator[bytes]:
        with self.stream.open() as file:
            yield from iter(lambda: file.read(size), b"")

    def _decode(self, chunks: Iterable[bytes], repairs: Counter[str]) -> Iterator[bytes]:
        if self.encoding is None:
            self.encoding = guess_encoding(self.head, self.name)
            refuse_damaged_utf8(self.head, self.name, self.encoding)
        strict = self.reading.encoding is None
        return decode(chunks, self.name, self.encoding, strict=strict, repairs=repairs)
