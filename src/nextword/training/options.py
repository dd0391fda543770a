"""What can be chosen about a model, and the defaults that suit a corpus of any size."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from numbers import Integral, Real
from typing import Any

from nextword.counting.vocabulary import VocabularyLimits
from nextword.errors import NextwordError
from nextword.files import parse_size
from nextword.model.packing import check_bits_option
from nextword.model.tables import MAX_ORDER
from nextword.training.smoothing.methods import METHODS

LARGE_CORPUS_WORDS = 3_000_000
"""Below this, a model of everything is small enough, and rare n-grams are most of what it knows."""


@dataclass(frozen=True, kw_only=True)
class Options:
    order: int = 5
    method: str = "kneser-ney"
    discount: float | None = None
    cutoff: int | None = None
    alpha: float | None = None
    weight: float | None = None
    """Each of these four belongs to one method: see `METHODS`."""
    prune: int | str | Sequence[int] | None = None
    """For each order, the count at or below which n-grams go. The last holds for the rest."""
    min_count: int = 1
    vocabulary_size: int | None = None
    coverage: float = 1.0
    bits: int = 8
    max_size: int | str | None = None
    """The most that the file may take: bytes, or text such as "5MB"."""
    ranker: bool = True
    holdout: float = 0.0
    seed: int = 0
    threads: int | None = None

    def __post_init__(self) -> None:
        check_whole("order", self.order, 1, MAX_ORDER)
        check_whole("minimum count", self.min_count, 1)
        check_whole("seed", self.seed, 0)
        if self.vocabulary_size is not None:
            check_whole("vocabulary size", self.vocabulary_size, 1)
        if self.threads is not None:
            check_whole("number of threads", self.threads, 1, 1024)
        check_bits_option(self.bits)
        if not (isinstance(self.coverage, Real) and 0 < self.coverage <= 1):
            raise NextwordError(f"Coverage is a share such as 0.95, not {self.coverage!r}.")
        if not (isinstance(self.holdout, Real) and 0 <= self.holdout < 1):
            raise NextwordError(f"The holdout is a share such as 0.05, not {self.holdout!r}.")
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

    def thresholds(self, corpus_words: int) -> tuple[int, ...]:
        """Return a pruning threshold for each order."""
        if self.prune is None:
            # N-grams seen once may compete for spare room, unless they would flood the memory.
            has_room = 4 * corpus_words <= min(self.max_bytes or 0, 40 * LARGE_CORPUS_WORDS)
            given = [0] if corpus_words < LARGE_CORPUS_WORDS or has_room else [0, 0, 1]
        else:
            given = _parse_thresholds(self.prune)
        return tuple(given + given[-1:] * self.order)[: self.order]

    def vocabulary_limits(self, corpus_words: int) -> VocabularyLimits:
        min_count = max(self.min_count, self.thresholds(corpus_words)[0] + 1)
        return VocabularyLimits(min_count, self.vocabulary_size, self.coverage)


def split_options(function: str, options: Mapping[str, Any], *kinds: Any) -> list[Any]:
    """Return one of each dataclass in `kinds`, made from the keywords that are its fields."""
    names = [options.keys() & kind.__dataclass_fields__.keys() for kind in kinds]
    if unknown := set(options).difference(*names):
        raise NextwordError(f"{function}() has no option {min(unknown)!r}.")
    own = [{name: options[name] for name in group} for group in names]
    return [kind(**keywords) for kind, keywords in zip(kinds, own, strict=True)]


def _parse_thresholds(prune: int | str | Sequence[int]) -> list[int]:
    text = ",".join(map(str, prune)) if isinstance(prune, list | tuple) else str(prune)
    parts = text.replace(",", " ").split()
    if not parts or not all(part.isdecimal() and len(part) < 10 for part in parts):
        raise NextwordError(f"Pruning takes a count for each order, such as 0,0,1, not {prune!r}.")
    counts = [int(part) for part in parts]
    if any(lower > higher for lower, higher in pairwise(counts)):
        raise NextwordError(f"Pruning counts must not fall as the order rises, as {text} do.")
    return counts


def check_whole(name: str, value: object, least: int, most: int = 2**32 - 1) -> None:
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        raise NextwordError(
            f"The {name} must be a whole number from {least} to {most:,}, not {value!r}."
        )
