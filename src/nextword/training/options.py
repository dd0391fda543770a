"""Checking a model's options, and the defaults that depend on the size of the corpus."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from numbers import Real

from nextword.counting.holdout import check_holdout
from nextword.counting.queries import MIN_CODE_SEARCHES
from nextword.counting.vocabulary import VocabularyLimits
from nextword.errors import NextwordError
from nextword.files import parse_size
from nextword.model.packing import check_bits_option
from nextword.model.tables import MAX_ORDER
from nextword.options.declaring import check_whole
from nextword.options.model import ModelOptions
from nextword.options.text import ReadingOptions
from nextword.training.base.model import Base
from nextword.training.deep.plan import require_pytorch
from nextword.training.smoothing.methods import METHODS

LARGE_CORPUS_WORDS = 3_000_000
"""A smaller corpus is not pruned by default: its model is small, and most n-grams occur once."""


@dataclass(frozen=True, kw_only=True)
class Options(ModelOptions):
    seed: int = ReadingOptions.seed
    queries: bool = False
    reserved_bytes: int = 0
    """The part of `max_size` that stages after the n-grams will fill. `build_model` sets it."""
    joined_base: Base | None = None
    """The model that `base` names, ready to be mixed in. `build_on_base` sets it."""

    def __post_init__(self) -> None:
        check_whole("order", self.order, 1, MAX_ORDER)
        check_whole("minimum count", self.min_count, 1)
        check_whole("seed", self.seed, 0)
        if self.vocabulary_size is not None:
            check_whole("vocabulary size", self.vocabulary_size, 1)
        check_bits_option(self.bits)
        if not (isinstance(self.coverage, Real) and 0 < self.coverage <= 1):
            raise NextwordError(f"Coverage is a share such as 0.95, not {self.coverage!r}.")
        check_holdout(self.holdout)
        if not (isinstance(self.effort, Real) and 0 < self.effort <= 1000):
            raise NextwordError(f"--effort takes a number such as 0.5 or 2, not {self.effort!r}.")
        if self.queries and self.deep:
            raise NextwordError("--deep learns from sentences. Leave it out with --queries.")
        if self.queries and self.base:
            raise NextwordError("A base knows sentences. Leave --base out with --queries.")
        if self.deep:
            require_pytorch()
        elif self.effort != 1:
            raise NextwordError("--effort needs --deep.")
        self.thresholds(0)
        self._check_method()
        _ = self.max_bytes

    def _check_method(self) -> None:
        if not isinstance(self.method, str) or self.method not in METHODS:
            raise NextwordError(f"--method takes {', '.join(METHODS)}, not {self.method!r}.")
        for name, method in METHODS.items():
            if method.parameter and (value := getattr(self, method.parameter.name)) is not None:
                if name != self.method:
                    raise NextwordError(f"--{method.parameter.name} needs --method {name}.")
                method.parameter.check(value)

    @property
    def method_parameter(self) -> float | None:
        parameter = METHODS[self.method].parameter
        return getattr(self, parameter.name) if parameter else None

    @property
    def max_bytes(self) -> int | None:
        return None if self.max_size is None else parse_size(self.max_size, "--max-size")

    @property
    def ngram_bytes(self) -> int:
        """Under a `max_size`, the most that the file may take before those stages."""
        return (self.max_bytes or 0) - self.reserved_bytes

    def thresholds(self, corpus_words: int) -> tuple[int, ...]:
        """Return a pruning threshold for each order."""
        if self.prune is None and self.queries:
            given = [1]  # What was searched only once may well be personal.
        elif self.prune is None:
            # If the file is large for the text (4 bytes a word), entropy pruning also gets the
            # n-grams seen once to choose from. Past 30M words they would take too much memory.
            is_large_file = 4 * corpus_words <= min(self.max_bytes or 0, 40 * LARGE_CORPUS_WORDS)
            given = [0] if corpus_words < LARGE_CORPUS_WORDS or is_large_file else [0, 0, 1]
        else:
            given = _parse_thresholds(self.prune)
        return tuple(given + given[-1:] * self.order)[: self.order]

    def vocabulary_limits(self, corpus_words: int) -> VocabularyLimits:
        min_count = max(self.min_count, self.thresholds(corpus_words)[0] + 1)
        limits = VocabularyLimits(min_count, self.vocabulary_size, self.coverage)
        return replace(limits, min_code_lines=MIN_CODE_SEARCHES) if self.queries else limits


def _parse_thresholds(prune: int | str | Sequence[int]) -> list[int]:
    text = ",".join(map(str, prune)) if isinstance(prune, list | tuple) else str(prune)
    parts = text.replace(",", " ").split()
    if not parts or not all(part.isdecimal() and len(part) < 10 for part in parts):
        raise NextwordError(f"Pruning takes a count for each order, such as 0,0,1, not {prune!r}.")
    counts = [int(part) for part in parts]
    if any(lower > higher for lower, higher in pairwise(counts)):
        raise NextwordError(f"Pruning counts must not fall as the order rises, as {text} do.")
    return counts
