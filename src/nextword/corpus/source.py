"""One input, and the steps from its bytes to its documents."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace

from nextword.corpus import readers, sampling
from nextword.corpus.blocks import Block, Document, counted_blocks_of, text_of
from nextword.corpus.decoding import HEAD_SIZE
from nextword.corpus.input_file import InputFile
from nextword.corpus.inputs import Found
from nextword.corpus.lines import BLOCK_SIZE, blocks_of
from nextword.corpus.readers import android
from nextword.corpus.readers.counts import are_single_words, with_count
from nextword.corpus.reading import Reading
from nextword.corpus.repairs import repair
from nextword.corpus.streams import NoTextError
from nextword.corpus.wrapping import is_hard_wrapped, paragraphs_of

Filter = Callable[[Iterable[Block], Counter[str]], Iterator[Block]]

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
    count_column: str | None = None
    """If its lines have counts: their column, or "" in a list."""
    is_word_list: bool = False
    doubt: str = ""
    """A sentence on numbers that may be counts, but are not read so."""
    language: str = ""
    """As the file itself states it."""
    offensive: frozenset[str] = frozenset()
    """The words that the file itself flags."""

    def note(self, uses_counts: bool) -> str:
        """Say what was guessed about it, or return "" if it is read as anyone would expect."""
        ways = []
        if readers.is_misnamed(self.format, self._found.stream.extension):
            ways.append(self.format)
        if self.encoding and not self.encoding.startswith(("utf-8", "ascii")):
            ways.append(self.encoding)
        if self.count_column == "":
            ways.insert(0, "a list of words with counts" if self.is_word_list else "counted lines")
        what = f"column {self.column} of {self.name}" if self.column else self.name
        how = f" as {' in '.join(ways)}" if ways else ""
        if self.count_column is not None and not uses_counts:
            how += ", each row once: only train, count and clean use the counts"
        elif self.count_column:
            how += f", each row as often as column {self.count_column} says"
        read = f"Read {what}{how}." if self.column or how else ""
        return f"{read} {self.doubt if uses_counts else ''}".strip()

    @property
    def is_from_python(self) -> bool:
        """Whether it was given as strings, so that no command can name it."""
        return self._found.strings

    @property
    def is_table(self) -> bool:
        return self.column is not None

    def grouped_documents(self) -> Iterator[tuple[str, Document]]:
        """Yield all the documents of a table as they stand, each after its value for `--by`."""
        found = self._found
        self.repairs = repairs = found.repairs.copy()
        file = InputFile(
            found.stream, self._reading, found.named, self.encoding, BLOCK_SIZE, repairs
        )
        return ((file.group, document) for document in self._rows(file))

    def _rows(self, file: InputFile) -> Iterator[Document]:
        """Yield the documents of a table or a list, with `file.group` set for each."""
        found = self._found
        if not found.strings:
            yield from readers.read(self.format, file)
            return
        for row, text in enumerate(file.lines()):
            file.group = found.groups[row] if found.groups else ""
            if found.count_column is None:
                yield text
            else:
                yield from with_count(text, found.counts[row], file.name, file.repairs)

    def found_without_repairs(self) -> Found:
        return replace(self._found, repairs=Counter())

    def blocks(self) -> Iterator[bytes]:
        """Yield valid UTF-8 in blocks of whole lines, one document a line; the same each time."""
        return (block.text for block in self.counted_blocks())

    def counted_blocks(self) -> Iterator[Block]:
        """Yield the same blocks, with the counts of their lines."""
        reading = self._reading
        self.repairs = repairs = self._found.repairs.copy()
        blocks = self._documents(repairs)
        seed = [reading.seed, self.number]
        if reading.sample is not None:
            blocks = sampling.sample_fraction(blocks, reading.sample, seed)
        if reading.sample_lines is not None:
            total = sum(int(block.line_counts.sum()) for block in self._documents(Counter()))
            blocks = sampling.sample_lines(blocks, reading.sample_lines, total, seed)
        for step in [*([_repair] if reading.repair else []), *self.filters]:
            blocks = step((block for block in blocks if block.text), repairs)
        yield from (block for block in blocks if block.text)

    def _documents(self, repairs: Counter[str]) -> Iterator[Block]:
        found, reading = self._found, self._reading
        file = InputFile(found.stream, reading, found.named, self.encoding, BLOCK_SIZE, repairs)
        if self.count_column is not None:
            blocks = counted_blocks_of(self._rows(file), self.is_word_list)
        elif self.format != readers.TEXT:
            blocks = map(Block, blocks_of(map(text_of, readers.read(self.format, file))))
        elif reading.paragraphs:
            blocks = map(Block, blocks_of(paragraphs_of(file.lines())))
        else:
            blocks = map(Block, file.blocks())
        if reading.first_lines is not None:
            blocks = sampling.first_lines(blocks, reading.first_lines)
        return blocks


def _repair(blocks: Iterable[Block], repairs: Counter[str]) -> Iterator[Block]:
    return (block._replace(text=repair(block.text, repairs)) for block in blocks)


def examine(found: Found, reading: Reading) -> tuple[Source, str]:
    """Work out from its start how to read an input. Return it with a sample of its text."""
    encoding = "utf-8" if found.strings else reading.encoding
    file = InputFile(found.stream, reading, found.named, encoding)
    format = readers.TEXT if found.strings else readers.choose_format(file)
    is_text = format == readers.TEXT
    lines = file.sample[0] if is_text else _first_documents(format, file)
    if found.strings:
        file.count_column, file.doubt = found.count_column, found.doubt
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
        count_column=file.count_column,
        is_word_list=file.count_column is not None and are_single_words(lines),
        doubt=file.doubt,
        language=file.language,
    )
    if format == readers.ANDROID:
        source.is_word_list, source.offensive = True, android.offensive_words(file)
    return source, "\n".join(lines)[:LANGUAGE_SAMPLE]


def _first_documents(format: str, file: InputFile) -> list[str]:
    documents: list[str] = []
    size = 0
    for document in map(text_of, readers.read(format, file)):
        documents.append(document)
        size += len(document)
        if size > LANGUAGE_SAMPLE:
            break
    if not documents:
        place = f" in its column {file.column}. Choose another with --column" if file.column else ""
        raise NoTextError(f"{file.name} has no text{place}.")
    return documents
