"""Letting the lines of some inputs count several times, without reading them again."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatch
from functools import partial
from pathlib import Path

from nextword.corpus import Corpus
from nextword.corpus.blocks import Block
from nextword.errors import NextwordError
from nextword.files import PathLike

MAX_WEIGHT = 1_000_000


def weigh_inputs(corpus: Corpus, weights: Mapping[PathLike, int] | Sequence[str]) -> None:
    """`weights` maps a file, folder or glob to a number, or has strings such as `notes.txt=3`."""
    if isinstance(weights, Mapping):
        weights = [f"{os.fspath(name)}={weight}" for name, weight in weights.items()]
    for given in [weights] if isinstance(weights, str) else weights:
        name, _, weight = str(given).rpartition("=")
        if not (name and weight.isdecimal() and len(weight) < 10 and 0 < int(weight) <= MAX_WEIGHT):
            raise NextwordError(
                f"--input-weight takes an input and a whole number from 1 to {MAX_WEIGHT:,}, such "
                f"as notes.txt=3, not {given!r}."
            )
        sources = [source for source in corpus.sources if _is_within(source.name, name)]
        if not sources:
            raise NextwordError(
                f"--input-weight names {name}, which is not among the texts that are read. "
                "Give it as an input too."
            )
        for source in sources:
            source.filters.append(partial(_multiply, int(weight)))


def _is_within(source: str, given: str) -> bool:
    path, whole = (Path(name).expanduser().resolve() for name in (source, given))
    return path.is_relative_to(whole) or fnmatch(str(path), str(whole))


def _multiply(weight: int, blocks: Iterable[Block], _: Counter[str]) -> Iterator[Block]:
    return (block._replace(counts=weight * block.line_counts) for block in blocks)
