"""Reading a corpus into shards, with some of its lines set aside."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from nextword.corpus import Corpus
from nextword.counting.holdout import split_block
from nextword.counting.shards import Shard, tokenize_block
from nextword.counting.workspace import Workspace
from nextword.errors import NextwordError

_STAGE = "Reading"


@dataclass
class Ingested:
    shards: list[Shard] = field(default_factory=list)
    held_out: list[bytes] = field(default_factory=list)
    """Blocks of whole lines."""
    repairs: Counter[str] = field(default_factory=Counter)

    @property
    def words(self) -> int:
        return sum(shard.words for shard in self.shards)

    @property
    def lines(self) -> int:
        return sum(shard.lines for shard in self.shards)


def ingest(corpus: Corpus, holdout: float, seed: int, workspace: Workspace) -> Ingested:
    ingested = Ingested()
    total, done = max(1, sum(source.size for source in corpus.sources)), 0
    job = partial(_tokenize, holdout=holdout, seed=seed)
    for shard, held_out, size in workspace.stream(job, joined_blocks(corpus)):
        ingested.shards += [shard] if shard.lines else []
        ingested.held_out += [held_out] if held_out else []
        done += size
        workspace.progress(_STAGE, min(done / total, 0.99))
    workspace.progress(_STAGE, 1)
    ingested.repairs = corpus.repairs()
    if not ingested.words:
        cause = "is all held out; lower the holdout" if ingested.held_out else "has no words"
        raise NextwordError(f"Nothing to train on: {describe_sources(corpus)} {cause}.")
    return ingested


def describe_sources(corpus: Corpus) -> str:
    names = [source.name for source in corpus.sources]
    return names[0] if len(names) == 1 else f"the text of {names[0]} and {len(names) - 1:,} more"


def joined_blocks(corpus: Corpus) -> Iterator[bytes]:
    """Yield the blocks of all sources, with small ones joined: a shard has fixed costs."""
    waiting: list[bytes] = []
    size = 0
    for source in corpus.sources:
        for block in source.blocks():
            waiting.append(block)
            size += len(block)
            if size >= 1 << 20:
                yield b"".join(waiting)
                waiting, size = [], 0
    yield b"".join(waiting)


def _tokenize(block: bytes, holdout: float, seed: int) -> tuple[Shard, bytes, int]:
    kept, held_out = split_block(block, holdout, seed)
    return tokenize_block(kept), held_out, len(block)
