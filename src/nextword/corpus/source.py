"""One input, and the steps from its bytes to its documents."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field

from nextword.corpus import sampling
from nextword.corpus.decoding import HEAD_SIZE, decode, guess_encoding, refuse_damaged_utf8
from nextword.corpus.inputs import Found
from nextword.corpus.layouts import Layout, find_layout
from nextword.corpus.lines import BLOCK_SIZE, blocks_of, lines_of, paragraphs_of
from nextword.corpus.reading import Reading
from nextword.corpus.repairs import repair
from nextword.corpus.streams import EmptyError, NoTextError
from nextword.errors import NextwordError

Filter = Callable[[Iterable[bytes], Counter[str]], Iterator[bytes]]

_SAMPLE_SIZE = 64_000
_SAMPLE_LINES = 30


@dataclass
class Source:
    name: str
    size: int
    """Estimated bytes of text."""
    encoding: str
    _layout: Layout | None
    _found: Found
    _reading: Reading
    number: int = 0
    """Its place in the corpus, which gives it a random sample of its own."""
    repairs: Counter[str] = field(default_factory=Counter)
    """What the latest pass of `blocks` repaired or skipped."""
    filters: list[Filter] = field(default_factory=list)
    """The cleaning steps, which follow sampling and repair."""

    @property
    def column(self) -> str | None:
        """The column that is read, if the source is a table."""
        return self._layout.column if self._layout else None

    @property
    def is_from_python(self) -> bool:
        """Whether it was given as strings, so that no command can name it."""
        return self._found.strings

    def blocks(self) -> Iterator[bytes]:
        """Yield valid UTF-8 in blocks of whole lines, one document a line; the same each time."""
        reading = self._reading
        self.repairs = repairs = self._found.repairs.copy()
        blocks = self._documents(repairs)
        seed = [reading.seed, self.number]
        if reading.sample is not None:
            blocks = sampling.sample_fraction(blocks, reading.sample, seed)
        if reading.sample_lines is not None:
            total = sum(block.count(b"\n") for block in self._documents(Counter()))
            blocks = sampling.sample_lines(blocks, reading.sample_lines, total, seed)
        blocks = (
            repair(block, repairs) if reading.repair else block for block in filter(None, blocks)
        )
        for step in self.filters:
            blocks = filter(None, step(blocks, repairs))
        yield from blocks

    def _documents(self, repairs: Counter[str]) -> Iterator[bytes]:
        with self._found.stream.open() as file:
            chunks = iter(lambda: file.read(BLOCK_SIZE), b"")
            strict = self._reading.encoding is None
            blocks = decode(chunks, self.name, self.encoding, strict=strict, repairs=repairs)
            if self._layout:
                blocks = blocks_of(self._layout.documents(lines_of(blocks), self.name, repairs))
            elif self._reading.paragraphs:
                blocks = blocks_of(paragraphs_of(lines_of(blocks)))
            if self._reading.first_lines is not None:
                blocks = sampling.first_lines(blocks, self._reading.first_lines)
            yield from blocks


def examine(found: Found, reading: Reading) -> tuple[Source, str]:
    """Work out from its start how to read an input. Return it with a sample of its text."""
    name = found.stream.name
    with found.stream.open() as file:
        head = file.read(HEAD_SIZE + 1)
    encoding = "utf-8" if found.strings else reading.encoding
    if not encoding:
        encoding = guess_encoding(head, name)
        refuse_damaged_utf8(head, name, encoding)
    lines, has_all_lines = _first_lines(head, name, encoding)
    layout = None
    if any(map(str.strip, lines)):
        if not found.strings:
            layout = find_layout(lines, name, reading, is_whole=has_all_lines)
    elif has_all_lines:
        raise EmptyError(f"{name} is empty.")
    if layout:
        documents: list[str] = []
        with nullcontext() if has_all_lines else suppress(NextwordError):  # It may end mid-row.
            documents.extend(layout.documents(lines, name, Counter()))
        if has_all_lines and not documents:
            raise NoTextError(f"{name} has no text in its column {layout.column}.")
        lines = documents
    size = len(head) if len(head) <= HEAD_SIZE else found.stream.estimated_size()
    source = Source(name, round(size * (reading.sample or 1)), encoding, layout, found, reading)
    return source, "\n".join(lines)


def _first_lines(head: bytes, name: str, encoding: str) -> tuple[list[str], bool]:
    """Return the first lines of a file, and whether they are all of it."""
    for size in (_SAMPLE_SIZE, HEAD_SIZE):
        blocks = decode([head[:size]], name, encoding, strict=False, repairs=Counter())
        lines = list(lines_of(blocks))
        if len(head) <= size:
            return lines, True
        if len(lines) > _SAMPLE_LINES:
            break
    return lines[:-1] or lines, False
