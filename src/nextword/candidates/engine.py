"""What a predictor and all its sessions share."""

from collections.abc import Callable
from typing import Any, TypeVar

from nextword.candidates.filtering import WordFilter
from nextword.candidates.ngrams import NgramSource
from nextword.candidates.typos.speller import Speller
from nextword.files import PathLike
from nextword.model.model import Model

Part = TypeVar("Part")


class Engine:
    """A model, the options that it was loaded with, and the tables that are derived from both."""

    def __init__(
        self, model: Model, word_filter: WordFilter, typos: bool, neural: bool | PathLike
    ) -> None:
        self.model, self.word_filter, self.typos, self.neural = model, word_filter, typos, neural
        with model.file.reading():
            self.ngrams = NgramSource(model, word_filter.offerable(model.vocabulary))
        self.speller = Speller(model.vocabulary, self.ngrams.allowed, model.language)
        self._parts: dict[tuple[object, ...], Any] = {}

    def shared(self, make: Callable[..., Part], *arguments: object) -> Part:
        """Return `make(*arguments, self)`, built only once however many sessions use it."""
        key = make, *arguments
        if key not in self._parts:
            self._parts[key] = make(*arguments, self)
        return self._parts[key]
