"""The object that users ask for words."""

import copy
import operator
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from nextword.errors import NextwordError
from nextword.files import PathLike
from nextword.model.model import Model
from nextword.model.pages import DamagedModelError
from nextword.prediction.casing import casing_at
from nextword.prediction.cursor import WINDOW, Cursor, read_cursor
from nextword.prediction.filtering import WordFilter
from nextword.prediction.neural import open_mixture
from nextword.prediction.ngrams import Candidate
from nextword.prediction.ranker.ranked import open_candidates
from nextword.prediction.typos.context import ContextReader
from nextword.prediction.typos.corrections import Corrector
from nextword.prediction.typos.speller import Speller

if TYPE_CHECKING:
    from nextword.prediction.neural.mixture import Mixture
    from nextword.prediction.session import Session

STARTER_MODEL = Path(__file__).parent.parent / "starter.nextword"
_MAX_K = 2**31


class Suggestion(NamedTuple):
    word: str
    probability: float
    """Its share among the words that could be offered there; for `rank`, among the choices."""
    start: int
    """In code points: `text[:start] + word` is the text after taking it."""


class Predictor:
    """Suggests words. It learns nothing from what it is asked, and threads may share it."""

    holdout: dict[str, Any] | None = None
    """Set by `train`: the figures for the lines that it held out."""
    mixture: "Mixture | None" = None
    """Set by `load` in neural mode."""

    def __init__(
        self, model: Model, word_filter: WordFilter | None = None, *, typos: bool = True
    ) -> None:
        self.model = model
        self.typos = typos
        self.word_filter = word_filter or WordFilter(model.language)
        with model.file.reading():
            self.ngrams = open_candidates(model, self.word_filter.offerable(model.vocabulary))
        self.speller = Speller(model.vocabulary, self.ngrams.offer)
        self._context = ContextReader(model, self.ngrams.offer, self.speller)
        self._corrector = Corrector(model, self.ngrams, self.speller)

    def __repr__(self) -> str:
        return f"<Predictor {self.model.file.name!r}>"

    def without_neural(self) -> "Predictor":
        """Return a twin that answers from the n-grams alone, and so at once."""
        twin = copy.copy(self)
        twin.mixture = None
        return twin

    def session(
        self,
        personal: PathLike | None = None,
        *,
        skip_passed: bool = False,
        replacements: Mapping[str, str] | PathLike | None = None,
    ) -> "Session":
        """Return one typist's state. It learns, and writes, only with a `personal` file.

        With `skip_passed`, a word that was offered for a shorter prefix is not offered again.
        `replacements` is a mapping, or a file, of abbreviations and what they stand for.
        """
        from nextword.prediction.session import Session

        return Session(self, personal, skip_passed, replacements)

    def suggest(self, text: str, k: int = 3) -> list[Suggestion]:
        """Return the best `k` words for a cursor at the end of `text`, completing a begun word."""
        cursor = self.cursor(text)
        return self.present(cursor, self.candidates(cursor, k), len(text) - len(cursor.typed))

    def predict(self, text: str, k: int = 3) -> list[Suggestion]:
        """Return the best `k` words to follow the finished phrase `text`."""
        cursor = self.cursor_after(text)
        return self.present(cursor, self.candidates(cursor, k), len(text))

    def rank(self, text: str, choices: Iterable[str]) -> list[Suggestion]:
        """Order words or phrases by how likely each is to follow the finished phrase `text`."""
        cursor, distinct = self.cursor_after(text), _distinct_choices(choices)
        try:
            scores = self.ngrams.score_choices(cursor, distinct)
        except DamagedModelError:
            raise DamagedModelError(self.model.file.name) from None
        if self.mixture:
            scores = self.mixture.rescore(cursor, distinct, scores)
        best = max(scores, default=0.0)
        weights = [10 ** (score - best) for score in scores]
        total = sum(weights)
        ranked = sorted(zip(distinct, weights, strict=True), key=lambda pair: -pair[1])
        return [Suggestion(choice, weight / total, len(text)) for choice, weight in ranked]

    def cursor(self, text: str) -> Cursor:
        cursor = read_cursor(checked_text(text), self.model.vocabulary.index, self.model.cleaner)
        try:
            return self._context.repair(cursor) if self.typos else cursor
        except DamagedModelError:
            raise DamagedModelError(self.model.file.name) from None

    def cursor_after(self, phrase: str) -> Cursor:
        """Return the cursor for a new word after `phrase`."""
        cursor = self.cursor(phrase)
        return self.cursor(phrase[-WINDOW:] + " ") if cursor.typed else cursor

    def candidates(self, cursor: Cursor, k: int) -> list[Candidate]:
        """Return the best `k` words that the filter permits, before casing."""
        count = checked_k(k)
        try:
            if self.mixture:
                exact = self.mixture.best(cursor, count, self.ngrams.best)
            else:
                exact = self.ngrams.best(cursor, count)
            return self._corrector.extend(cursor, exact, count) if self.typos else exact
        except DamagedModelError:
            raise DamagedModelError(self.model.file.name) from None

    def present(self, cursor: Cursor, candidates: list[Candidate], start: int) -> list[Suggestion]:
        write = casing_at(cursor)
        return [Suggestion(write(word), probability, start) for word, probability in candidates]


def load(
    path: PathLike | None = None,
    *,
    neural: bool | PathLike = False,
    typos: bool = True,
    allow_offensive: bool = False,
    block: Iterable[str] = (),
    allow: Iterable[str] = (),
) -> Predictor:
    """Open a model file, or without a path the English starter model.

    `neural` mixes in a pretrained model: True for the default, else a hub name or a folder.
    Without `typos`, every word is taken as it is spelled, so the best k are the model's own.
    Words in `block` are never offered. Offensive words are offered only if they are in `allow`,
    or with `allow_offensive`.
    """
    model = Model.open(STARTER_MODEL if path is None else path)
    word_filter = WordFilter(
        model.language, allow_offensive=allow_offensive, block=block, allow=allow
    )
    predictor = Predictor(model, word_filter, typos=typos)
    predictor.mixture = open_mixture(neural, model, word_filter) if neural else None
    return predictor


def checked_text(text: object) -> str:
    if not isinstance(text, str):
        raise NextwordError(f"The text must be a string, not {type(text).__name__}.")
    return text


def checked_k(k: int) -> int:
    try:
        count = operator.index(k)
    except TypeError:
        count = 0
    if count < 1:
        raise NextwordError(f"k must be a whole number, 1 or more, not {k!r}.")
    return min(count, _MAX_K)


def _distinct_choices(choices: Iterable[str]) -> list[str]:
    if isinstance(choices, str):
        raise NextwordError('The choices must be a list of strings, such as ["week", "cat"].')
    return list(dict.fromkeys(map(checked_text, choices)))
