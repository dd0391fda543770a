"""One input, and the steps from its bytes to its documents."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace

from nextword.corpus import readers, sampling
from nextword.corpus.decoding import HEAD_SIZE
from nextword.corpus.input_file import InputFile
from nextword.corpus.inputs import Found
from nextword.corpus.lines import BLOCK_SIZE, blocks_of
from nextword.corpus.reading import Reading
from nextword.corpus.repairs import repair
from nextword.corpus.streams import NoTextError
from nextword.corpus.wrapping import is_hard_wrapped, paragraphs_of

Filter = Callable[[Iterable[bytes], Counter[str]], Iterator[bytes]]

LANGUAGE_SAMPLE = 10_000


@dataclass
class Source:
    name: str
    size: int
    """Estimated bytes of text."""
    format: str
    encoding: str | None
    """None for a format that settles its own, such as PDF."""
    column: str | None
    """The column that is read, if the source is a table."""
    is_hard_wrapped: bool
    """Whether its lines break in mid-sentence, and are read so."""
    _found: Found
    _reading: Reading
    number: int = 0
    """Its place in the corpus, which gives it a random sample of its own."""
    repairs: Counter[str] = field(default_factory=Counter)
    """What the latest pass of `blocks` repaired or skipped."""
    filters: list[Filter] = field(default_factory=list)
    """The cleaning steps, which follow sampling and repair."""

    @property
    def note(self) -> str:
        """A sentence on what was guessed about it, or "" if it is read as anyone would expect."""
        ways = []
        if readers.is_misnamed(self.format, self._found.stream.extension):
            ways.append(self.format)
        if self.encoding and not self.encoding.startswith(("utf-8", "ascii")):
            ways.append(self.encoding)
        what = f"column {self.column} of {self.name}" if self.column else self.name
        how = f" as {' in '.join(ways)}" if ways else ""
        return f"Read {what}{how}." if self.column or how else ""

    @property
    def is_from_python(self) -> bool:
        """Whether it was given as strings, so that no command can name it."""
        return self._found.strings

    @property
    def is_table(self) -> bool:
        return self.column is not None

    def grouped_documents(self) -> Iterator[tuple[str, str]]:
        """Yield all the documents of a table as they stand, each after its value for `--by`."""
        found = self._found
        self.repairs = repairs = found.repairs.copy()
        file = InputFile(
            found.stream, self._reading, found.named, self.encoding, BLOCK_SIZE, repairs
        )
        if found.groups is not None:
            return zip(found.groups, file.lines(), strict=True)
        return ((file.group, document) for document in readers.read(self.format, file))

    def found_without_repairs(self) -> Found:
        return replace(self._found, repairs=Counter())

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
        found, reading = self._found, self._reading
        file = InputFile(found.stream, reading, found.named, self.encoding, BLOCK_SIZE, repairs)
        if self.format != readers.TEXT:
            blocks = blocks_of(readers.read(self.format, file))
        elif reading.paragraphs:
            blocks = blocks_of(paragraphs_of(file.lines()))
        else:
            blocks = file.blocks()
        if reading.first_lines is not None:
            blocks = sampling.first_lines(blocks, reading.first_lines)
        return blocks


def examine(found: Found, reading: Reading) -> tuple[Source, str]:
    """Work out from its start how to read an input. Return it with a sample of its text."""
    encoding = "utf-8" if found.strings else reading.encoding
    file = InputFile(found.stream, reading, found.named, encoding)
    format = readers.TEXT if found.strings else readers.choose_format(file)
    is_text = format == readers.TEXT
    lines = file.sample[0] if is_text else _first_documents(format, file)
    size = len(file.head) if len(file.head) <= HEAD_SIZE else found.stream.estimated_size()
    source = Source(
        name=file.name,
        size=round(size * (reading.sample or 1)),
        format=format,
        encoding=file.encoding,
        column=file.column or found.column,
        is_hard_wrapped=is_text and not reading.paragraphs and is_hard_wrapped(lines),
        _found=found,
        _reading=reading,
    )
    return source, "\n".join(lines)[:LANGUAGE_SAMPLE]


def _first_documents(format: str, file: InputFile) -> list[str]:
    documents: list[str] = []
    size = 0
    for document in readers.read(format, file):
        documents.append(document)
        size += len(document)
        if size > LANGUAGE_SAMPLE:
            break
    if not documents:
        place = f" in its column {file.column}. Choose another with --column" if file.column else ""
        raise NoTextError(f"{file.name} has no text{place}.")
    return documents
