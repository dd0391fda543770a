"""Reading a corpus into shards, with some of its lines set aside."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from nextword.corpus import Corpus, Source
from nextword.counting.holdout import split_block
from nextword.counting.shards import BYTES_TO_TOKENIZE, Shard, tokenize_block
from nextword.errors import NextwordError
from nextword.execution.memory import MB
from nextword.execution.storage import Store, Stored
from nextword.execution.workspace import Workspace

_STAGE = "Reading"
# Small files are read together, and on a cluster by one job.
_GROUP_BYTES = 16 * MB
_BYTES_TO_HOLD_OUT = 8


@dataclass
class Ingested:
    shards: list[Shard] = field(default_factory=list)
    held_out: list[Stored] = field(default_factory=list)
    """Blocks of whole lines."""
    repairs: Counter[str] = field(default_factory=Counter)
    size: int = 0
    """The bytes that were read."""

    @property
    def words(self) -> int:
        return sum(shard.words for shard in self.shards)

    @property
    def lines(self) -> int:
        return sum(shard.lines for shard in self.shards)

    def add(self, other: "Ingested") -> None:
        self.shards += other.shards
        self.held_out += other.held_out
        self.repairs += other.repairs
        self.size += other.size


def ingest(
    corpus: Corpus, holdout: float, seed: int, workspace: Workspace, saved: Sequence[Shard] = ()
) -> Ingested:
    """`saved` are the shards of count files, which go first."""
    ingested, total = Ingested([*saved]), max(1, sum(source.size for source in corpus.sources))
    job = partial(_tokenize, holdout=holdout, seed=seed, store=workspace.store)
    if workspace.is_remote:
        parts = workspace.distribute(partial(_read, job), _groups(corpus.sources), lambda _: 0)
    else:
        cost = BYTES_TO_TOKENIZE + (_BYTES_TO_HOLD_OUT if holdout else 0)
        blocks = fitting_blocks(joined_blocks(corpus), cost, workspace)
        parts = workspace.stream(job, blocks, lambda block: cost * len(block))
    for part in parts:
        ingested.add(part)
        workspace.progress(_STAGE, min(ingested.size / total, 0.99))
    workspace.progress(_STAGE, 1)
    ingested.repairs += corpus.repairs()
    if not ingested.words:
        cause = "is all held out; lower the holdout" if ingested.held_out else "has no words"
        raise NextwordError(f"Nothing to train on: {describe_sources(corpus)} {cause}.")
    return ingested


def describe_sources(corpus: Corpus) -> str:
    names = [source.name for source in corpus.sources]
    if not names:
        return "the text of the count files"
    return names[0] if len(names) == 1 else f"the text of {names[0]} and {len(names) - 1:,} more"


def joined_blocks(corpus: Corpus) -> Iterator[bytes]:
    """Yield the blocks of all sources, with small ones joined: a shard has fixed costs."""
    return (block for group in _groups(corpus.sources) for block in _join_blocks(group))


def fitting_blocks(blocks: Iterable[bytes], cost: int, workspace: Workspace) -> Iterator[bytes]:
    """Pass blocks on, but refuse one that does not fit in memory at `cost` for each byte."""
    spare = workspace.spare()
    for block in blocks:
        purpose, advice = f"A line of {len(block) // MB} MB", ", or break the text into lines"
        spare = workspace.memory.provide(cost * len(block), spare, purpose, advice)
        yield block


def _groups(sources: list[Source]) -> Iterator[list[Source]]:
    group, size = [], 0
    for source in sources:
        group.append(source)
        size += source.size
        if size >= _GROUP_BYTES or source is sources[-1]:
            yield group
            group, size = [], 0


def _join_blocks(sources: list[Source]) -> Iterator[bytes]:
    waiting: list[bytes] = []
    size = 0
    for source in sources:
        for block in source.blocks():
            waiting.append(block)
            size += len(block)
            if size >= 1 << 20:
                yield b"".join(waiting)
                waiting, size = [], 0
    yield b"".join(waiting)


def _read(tokenize: Callable[[bytes], Ingested], sources: list[Source]) -> Ingested:
    ingested = Ingested()
    for block in _join_blocks(sources):
        ingested.add(tokenize(block))
    ingested.repairs = sum((source.repairs for source in sources), Counter[str]())
    return ingested


def _tokenize(block: bytes, holdout: float, seed: int, store: Store) -> Ingested:
    kept, held_out = split_block(block, holdout, seed)
    shard = tokenize_block(kept)
    return Ingested(
        shards=[shard.kept_in(store)] if shard.lines else [],
        held_out=store.keep(np.frombuffer(held_out, np.uint8)) if held_out else [],
        size=len(block),
    )
