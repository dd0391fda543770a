"""The one pass over the text. It leaves shards, and what only the lines themselves can tell."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from nextword.bits import Cells
from nextword.corpus import Corpus
from nextword.corpus.filters import line_digests
from nextword.counting.ingest import fitting_blocks, joined_blocks
from nextword.counting.shards import Shard, tokenize_block
from nextword.execution.workspace import Workspace
from nextword.exploration.frequencies import histogram, top
from nextword.exploration.parts import Part
from nextword.text.characters import Bytes
from nextword.text.sentences import split_sentences
from nextword.text.strings import Positions
from nextword.text.tokenizer import END, NUMBER, WORD, token_spans

SAMPLED_LINES = 24_000
"""Of all parts together."""

_SAMPLED_BYTES = 1000
_BYTES_TO_EXAMINE = 20
_REPEATED_EXAMPLES = 20
_FILLED_LINE = re.compile(r"\S[^\n]*")


class SampledLine(NamedTuple):
    draw: float
    """A random number. The lines with the lowest are an even sample, in random order."""
    text: str
    """Cut short if the line is very long."""
    words: int
    digest: int


@dataclass
class Lines:
    """What is known of some lines. It grows by `add`, which keeps the sample bounded."""

    size: int = 0
    empty: int = 0
    sentences: int = 0
    words_per_line: Counter[int] = field(default_factory=Counter)
    characters_per_line: Counter[int] = field(default_factory=Counter)
    sample: list[SampledLine] = field(default_factory=list)
    digests: list[Cells] = field(default_factory=list)
    """For each block, those of its lines that are not empty, sorted."""
    repeated: dict[int, str] = field(default_factory=dict)
    """By digest, the lines that some block repeats most."""

    @property
    def count(self) -> int:
        return self.words_per_line.total()

    @property
    def words(self) -> int:
        return sum(length * lines for length, lines in self.words_per_line.items())

    def add(self, other: "Lines", sample_size: int = SAMPLED_LINES) -> None:
        self.size += other.size
        self.empty += other.empty
        self.sentences += other.sentences
        self.words_per_line.update(other.words_per_line)
        self.characters_per_line.update(other.characters_per_line)
        self.sample = sorted(self.sample + other.sample)[:sample_size]
        self.digests += other.digests
        self.repeated |= other.repeated


@dataclass
class Survey:
    lines: list[Lines]
    """Of each part."""
    shards: list[Shard] = field(default_factory=list)
    part_of_shard: list[int] = field(default_factory=list)


def survey(corpus: Corpus, parts: Sequence[Part], seed: int, workspace: Workspace) -> Survey:
    found = Survey([Lines() for _ in parts])
    sample_size = SAMPLED_LINES // max(len(parts), 2)

    def blocks() -> Iterator[tuple[int, int, bytes]]:
        for index, part in enumerate(parts):
            filled = filter(None, joined_blocks(replace(corpus, sources=part.sources)))
            own = fitting_blocks(filled, _BYTES_TO_EXAMINE, workspace)
            yield from ((index, number, block) for number, block in enumerate(own))

    def examine(item: tuple[int, int, bytes]) -> tuple[int, Shard, Lines]:
        part, number, block = item
        random = np.random.default_rng([seed, part, number])
        shard = tokenize_block(block).kept_in(workspace.store)
        return part, shard, _measure(block, sample_size, random)

    total, done = max(1, sum(source.size for source in corpus.sources)), 0
    results = workspace.stream(examine, blocks(), lambda item: _BYTES_TO_EXAMINE * len(item[2]))
    for part, shard, lines in results:
        found.lines[part].add(lines, sample_size)
        if shard.lines:
            found.shards.append(shard)
            found.part_of_shard.append(part)
        done += lines.size
        workspace.progress("Reading", min(done / total, 0.99))
    workspace.progress("Reading", 1)
    return found


def _measure(block: bytes, sample_size: int, random: np.random.Generator) -> Lines:
    text = np.frombuffer(block, np.uint8)
    starts, words, filled = _find_lines(text)
    continuations = np.flatnonzero(text >> 6 == 0b10)
    characters = np.diff(starts - np.searchsorted(continuations, starts)) - 1
    digests = np.frombuffer(line_digests(block), np.uint64)

    def line_at(line: int) -> str:
        stop = min(starts[line + 1] - 1, starts[line] + _SAMPLED_BYTES)
        return block[starts[line] : stop].decode(errors="ignore")

    draws = random.random(len(filled))
    drawn = np.argsort(draws)[:sample_size]
    lines = filled[drawn]
    columns = (draws[drawn].tolist(), map(line_at, lines), words[lines].tolist())
    _, firsts, copies = np.unique(digests[filled], return_index=True, return_counts=True)
    repeated = filled[firsts[top(copies - 1, _REPEATED_EXAMPLES)]]
    return Lines(
        size=len(block),
        empty=len(words) - len(filled),
        sentences=len(_FILLED_LINE.findall(split_sentences(block.decode()))),
        words_per_line=histogram(words),
        characters_per_line=histogram(characters),
        sample=list(map(SampledLine, *columns, digests[lines].tolist())),
        digests=[np.sort(digests[filled])],
        repeated={int(digests[line]): line_at(line) for line in repeated},
    )


def _find_lines(text: Bytes) -> tuple[Positions, Positions, Positions]:
    """Return where lines start and the last stops, the words of each, and those with tokens."""
    spans = token_spans(text)
    kinds = spans[:, 0].astype(np.uint8)
    ends = np.flatnonzero(kinds == END)
    firsts = np.append(0, ends[:-1] + 1)
    words = np.add.reduceat((kinds >= NUMBER) & (kinds <= WORD), firsts, dtype=np.int64)
    return np.append(0, spans[ends, 2]), words, np.flatnonzero(ends > firsts)
