"""One input, and the steps from its bytes to its documents."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from nextword.corpus import sampling
from nextword.corpus.decoding import HEAD_SIZE, decode, guess_encoding, refuse_damaged_utf8
from nextword.corpus.inputs import Found
from nextword.corpus.lines import BLOCK_SIZE, blocks_of, lines_of, paragraphs_of
from nextword.corpus.reading import Reading
from nextword.corpus.repairs import repair
from nextword.corpus.streams import NoTextError

_SAMPLE_SIZE = 100_000


@dataclass
class Source:
    name: str
    size: int
    """Estimated bytes of text."""
    encoding: str
    _found: Found
    _reading: Reading
    number: int = 0
    """Its place in the corpus, which gives it a random sample of its own."""
    repairs: Counter[str] = field(default_factory=Counter)
    """What the latest pass of `blocks` repaired or skipped."""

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
        for block in filter(None, blocks):
            yield repair(block, repairs)

    def _documents(self, repairs: Counter[str]) -> Iterator[bytes]:
        with self._found.stream.open() as file:
            blocks = self._decode(iter(lambda: file.read(BLOCK_SIZE), b""), repairs)
            if self._reading.paragraphs:
                blocks = blocks_of(paragraphs_of(lines_of(blocks)))
            if self._reading.first_lines is not None:
                blocks = sampling.first_lines(blocks, self._reading.first_lines)
            yield from blocks

    def _decode(self, chunks: Iterable[bytes], repairs: Counter[str]) -> Iterator[bytes]:
        strict = self._reading.encoding is None
        return decode(chunks, self.name, self.encoding, strict=strict, repairs=repairs)


def examine(found: Found, reading: Reading) -> tuple[Source, str]:
    """Work out from its start how to read an input. Return it with a sample of its text."""
    name = found.stream.name
    with found.stream.open() as file:
        head = file.read(HEAD_SIZE + 1)
    is_whole = len(head) <= HEAD_SIZE
    encoding = "utf-8" if found.strings else reading.encoding
    if not encoding:
        encoding = guess_encoding(head, name)
        refuse_damaged_utf8(head, name, encoding)
    blocks = decode([head[:_SAMPLE_SIZE]], name, encoding, strict=False, repairs=Counter())
    lines = list(lines_of(blocks))
    if len(head) <= _SAMPLE_SIZE and not any(map(str.strip, lines)):
        raise NoTextError(f"{name} is empty.")
    size = len(head) if is_whole else found.stream.estimated_size()
    source = Source(name, round(size * (reading.sample or 1)), encoding, found, reading)
    return source, "\n".join(lines)
