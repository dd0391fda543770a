"""What a predictor and all its sessions share."""

from collections.abc import Callable

from nextword.files import PathLike
from nextword.model.model import Model
from nextword.prediction.filtering import WordFilter
from nextword.prediction.ngrams import NgramSource
from nextword.prediction.source import CandidateSource
from nextword.prediction.typos.speller import Speller

MakeSource = Callable[[CandidateSource, "Engine"], CandidateSource]


class Engine:
    """A model, the options that it was loaded with, and the tables that are derived from both."""

    def __init__(
        self, model: Model, word_filter: WordFilter, typos: bool, neural: bool | PathLike
    ) -> None:
        self.model, self.word_filter, self.typos, self.neural = model, word_filter, typos, neural
        with model.file.reading():
            self.ngrams = NgramSource(model, word_filter.offerable(model.vocabulary))
        self.speller = Speller(model.vocabulary, self.ngrams.offer)
        self._sources: dict[tuple[MakeSource, CandidateSource], CandidateSource] = {}

    def shared(self, make: MakeSource, below: CandidateSource) -> CandidateSource:
        """Return `make(below, self)`, built only once however many sessions use it."""
        if (make, below) not in self._sources:
            self._sources[make, below] = make(below, self)
        return self._sources[make, below]
