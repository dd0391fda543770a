"""Reading a corpus into shards, with some of its lines set aside."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from nextword.corpus import Corpus, Source
from nextword.counting.file import CountFile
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
class TokenizedText:
    corpus: Corpus
    shards: list[Shard]
    held_out: list[Stored] = field(default_factory=list)
    """Blocks of whole lines."""
    repairs: Counter[str] = field(default_factory=Counter)

    @property
    def words(self) -> int:
        return sum(shard.words for shard in self.shards)

    @property
    def lines(self) -> int:
        return sum(shard.lines for shard in self.shards)


class _TokenizedBlock(NamedTuple):
    shards: list[Shard]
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
) -> TokenizedText:
    """Return the shards of the count files, followed by one for each block of the text."""
    text = TokenizedText(corpus, [s for file in count_files for s in file.shards(workspace.store)])
    job = partial(_tokenize, holdout=holdout, seed=seed, store=workspace.store)
    parts: Iterable[_TokenizedBlock]
    if workspace.is_remote:
        groups = workspace.distribute(partial(_read, job), _groups(corpus.sources), lambda _: 0)
        parts = chain.from_iterable(groups)
    else:
        cost = BYTES_TO_TOKENIZE + (_BYTES_TO_HOLD_OUT if holdout else 0)
        blocks = fitting_blocks(joined_blocks(corpus), cost, workspace)
        parts = workspace.stream(job, blocks, lambda block: cost * len(block))
    done, total = 0, max(1, sum(source.size for source in corpus.sources))
    for part in parts:
        text.shards += part.shards
        text.held_out += part.held_out
        text.repairs += part.repairs
        done += part.bytes_read
        workspace.progress(_STAGE, min(done / total, 0.99))
    workspace.progress(_STAGE, 1)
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


def _read(
    tokenize: Callable[[bytes], _TokenizedBlock], sources: list[Source]
) -> list[_TokenizedBlock]:
    blocks = [tokenize(block) for block in _join_blocks(sources)]
    for source in sources:
        blocks[-1].repairs.update(source.repairs)
    return blocks


def _tokenize(block: bytes, holdout: float, seed: int, store: Store) -> _TokenizedBlock:
    kept, held_out = split_block(block, holdout, seed)
    shard = tokenize_block(kept)
    shards = [shard.kept_in(store)] if shard.lines else []
    stored = store.keep(np.frombuffer(held_out, np.uint8)) if held_out else []
    return _TokenizedBlock(shards, stored, len(block), Counter())
