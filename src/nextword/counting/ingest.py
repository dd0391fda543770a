"""Reading a corpus into shards, with some of its lines set aside."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import NamedTuple, TypeVar

import numpy as np

from nextword.corpus import Corpus, Source
from nextword.corpus.blocks import Block
from nextword.counting.file import CountFile
from nextword.counting.holdout import split_block
from nextword.counting.queries import without_details
from nextword.counting.shards import BYTES_TO_TOKENIZE, Shard, tokenize_block
from nextword.counting.weights import as_word_list, scale_down
from nextword.errors import NextwordError
from nextword.execution.memory import MB
from nextword.execution.storage import Store, Stored
from nextword.execution.workspace import Workspace

_STAGE = "Reading"
# Small files are read together, and on a cluster by one job.
_GROUP_BYTES = 16 * MB
_BYTES_TO_HOLD_OUT = 8
_BYTES_TO_WEIGH = 24

Lines = TypeVar("Lines", bytes, Block)


@dataclass
class TokenizedText:
    corpus: Corpus
    shards: list[Shard]
    held_out: list[Stored] = field(default_factory=list)
    """Blocks of whole lines."""
    repairs: Counter[str] = field(default_factory=Counter)
    offensive: frozenset[str] = frozenset()
    """The words that its word lists flag."""
    divisor: int = 1
    """By which the counts of its lines were divided, to fit in 32 bits."""

    def notes(self) -> list[str]:
        scaled = f"The counts are very large, so they were all divided by {self.divisor:,}."
        return self.corpus.notes(uses_counts=True) + [scaled] * (self.divisor > 1)

    @property
    def written_words(self) -> int:
        """About how many words it has if each line is taken once."""
        return sum(shard.written_words for shard in self.shards)

    @property
    def words(self) -> int:
        return sum(shard.words for shard in self.shards)

    @property
    def lines(self) -> int:
        return sum(shard.lines for shard in self.shards)


class _TokenizedBlock(NamedTuple):
    shards: list[Shard]
    is_word_list: bool
    held_out: list[Stored]
    bytes_read: int
    repairs: Counter[str]
    """Those made on a cluster's worker, which the corpus here does not learn of."""


def ingest(
    corpus: Corpus,
    workspace: Workspace,
    count_files: Sequence[CountFile] = (),
    holdout: float = 0.0,
    seed: int = 0,
    *,
    queries: bool = False,
) -> TokenizedText:
    """Return the shards of the count files, followed by one for each block of the text."""
    if queries and count_files:
        raise NextwordError(
            f"{count_files[0].name} has no numbers, which --queries needs. Train on the log, or "
            "on a table of its queries and their counts."
        )
    text = TokenizedText(corpus, [s for file in count_files for s in file.shards(workspace.store)])
    job = partial(_tokenize, holdout=holdout, seed=seed, queries=queries, store=workspace.store)
    parts: Iterable[_TokenizedBlock]
    if workspace.is_remote:
        groups = workspace.distribute(partial(_read, job), _groups(corpus.sources), lambda _: 0)
        parts = chain.from_iterable(groups)
    else:
        cost = BYTES_TO_TOKENIZE + (_BYTES_TO_HOLD_OUT if holdout else 0)
        cost += _BYTES_TO_WEIGH * any(s.count_column is not None for s in corpus.sources)
        blocks = fitting_blocks(_counted_blocks(corpus), cost, workspace)
        parts = workspace.stream(job, blocks, lambda block: cost * len(block.text))
    listed: list[int] = []
    done, total = 0, max(1, sum(source.size for source in corpus.sources))
    for part in parts:
        listed += [len(text.shards)] if part.is_word_list and part.shards else []
        text.shards += part.shards
        text.held_out += part.held_out
        text.repairs += part.repairs
        done += part.bytes_read
        workspace.progress(_STAGE, min(done / total, 0.99))
    workspace.progress(_STAGE, 1)
    text.shards, text.divisor = scale_down(text.shards, workspace.store)
    for place in listed:
        text.shards[place] = as_word_list(text.shards[place], workspace.store)
    flagged = [source.offensive for source in corpus.sources]
    text.offensive = frozenset().union(*flagged, *(file.offensive for file in count_files))
    text.repairs += corpus.repairs()
    if not text.words:
        cause = "is all held out; lower the holdout" if text.held_out else "has no words"
        raise NextwordError(f"Nothing to train on: {describe_sources(corpus)} {cause}.")
    return text


def describe_sources(corpus: Corpus) -> str:
    names = [source.name for source in corpus.sources]
    if not names:
        return "the text of the count files"
    return names[0] if len(names) == 1 else f"the text of {names[0]} and {len(names) - 1:,} more"


def joined_blocks(corpus: Corpus) -> Iterator[bytes]:
    """Yield the blocks of all sources, with small ones joined: a shard has fixed costs."""
    return (block.text for block in _counted_blocks(corpus))


def _counted_blocks(corpus: Corpus) -> Iterator[Block]:
    return (block for group in _groups(corpus.sources) for block in _join_blocks(group))


def fitting_blocks(blocks: Iterable[Lines], cost: int, workspace: Workspace) -> Iterator[Lines]:
    """Pass blocks on, but refuse one that does not fit in memory at `cost` for each byte."""
    spare = workspace.spare()
    for block in blocks:
        size = len(block if isinstance(block, bytes) else block.text)
        purpose, advice = f"A line of {size // MB} MB", ", or break the text into lines"
        spare = workspace.memory.provide(cost * size, spare, purpose, advice)
        yield block


def _groups(sources: list[Source]) -> Iterator[list[Source]]:
    group, size = [], 0
    for source in sources:
        group.append(source)
        size += source.size
        if size >= _GROUP_BYTES or source is sources[-1]:
            yield group
            group, size = [], 0


def _join_blocks(sources: list[Source]) -> Iterator[Block]:
    waiting: list[bytes] = []
    size = 0
    for source in sources:
        for block in source.counted_blocks():
            if block.counts is not None:
                yield block
                continue
            waiting.append(block.text)
            size += len(block.text)
            if size >= 1 << 20:
                yield Block(b"".join(waiting))
                waiting, size = [], 0
    yield Block(b"".join(waiting))


def _read(
    tokenize: Callable[[Block], _TokenizedBlock], sources: list[Source]
) -> list[_TokenizedBlock]:
    blocks = [tokenize(block) for block in _join_blocks(sources)]
    for source in sources:
        blocks[-1].repairs.update(source.repairs)
    return blocks


def _tokenize(
    block: Block, holdout: float, seed: int, queries: bool, store: Store
) -> _TokenizedBlock:
    if queries:  # Even a query of one word is a whole line.
        block = Block(without_details(block.text), block.counts)
    kept, held_out = split_block(block, holdout, seed)
    shard = tokenize_block(kept.text, kept.counts, queries=queries)
    shards = [shard.kept_in(store)] if shard.lines else []
    stored = store.keep(np.frombuffer(held_out.text, np.uint8)) if held_out.text else []
    return _TokenizedBlock(shards, block.is_word_list, stored, len(block.text), Counter())
