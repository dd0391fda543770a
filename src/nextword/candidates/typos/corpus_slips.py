"""The misspellings that a model learned from its corpus, and offering the right words instead.

A word x of the vocabulary is a misspelling of w if x is in small letters and not in the lexicon, w
is in the lexicon or a common name, and

    P(w) * P(x | w) >= LEAST_ODDS[length of x] * P(x)

A language without a lexicon has only frequencies to go by, so far more is asked of them.
"""

import functools
import itertools
import re

import numpy as np

from nextword.candidates.cursor import Cursor
from nextword.candidates.engine import Engine
from nextword.candidates.source import Candidate, CandidateSource, Rescorer
from nextword.candidates.typos.confusions import DIGRAPHS
from nextword.candidates.typos.error_model import MISSING_SPACE, ONLY_MARKS
from nextword.candidates.typos.segmentation import weigh_phrases
from nextword.text.characters import fold
from nextword.text.lexicon import has_lexicon, lexicon
from nextword.text.tokenizer import START, UNKNOWN

LEAST_ODDS = {2: 1.0, 3: 1.0, 4: 1.0, 5: 0.3, 6: 0.15, 7: 0.05, 8: 0.01}
"""By length: a short word is often near another by chance, and a long one hardly ever.
Swapped letters seldom make a word either, so they count as the greatest length."""
LEAST_LIKELIHOOD, LEAST_LIKELIHOOD_IF_LONG = 0.004, 1e-4
"""P(x | w). A misspelling that spreads is easily made, though a long word may have two slips."""
LEAST_RATIO = 0.9
"""P(w) / P(x). It is this low because smoothing counts contexts, not sightings."""
FUNCTION_WORD = 1e-3
"""A word above this unigram probability is one like `a`, `in` or `you`."""

_INFLECTED_LETTERS = 4
_UNAIDED_LETTERS, _UNAIDED_RATIO, _UNAIDED_LIKELIHOOD, _DIGRAPH_RATIO = 6, 30.0, 0.009, 3.0
_UNAIDED_PREFIX = 2
_COMMON_WORD, _COMMON_AVERAGE_WORDS = 3e-4, 20
_BRIEF_USE, _OFTEN_OFFERED = 20, 2e-6
_COMMON_NAME, _PHRASE_RATIO = 3e-5, 0.4
_ENDINGS = frozenset(("s", "es", "d", "ed", "r", "er", "y", "ish", "'s"))
_HISTORIES = np.array([[UNKNOWN], [START]], np.uint32)
"""Smoothing understates a set phrase after an unknown word, but not at the start of a line."""
_STRETCHED = re.compile(r"([aeiouy])\1\1|(\w)\2\2\2|(\w)\3\3$")
_SPELLED_OUT = str.maketrans(DIGRAPHS)


def is_stretched(folded: str) -> bool:
    """Tell whether a letter is repeated for emphasis, as in `sooo` but not in `suppport`."""
    return bool(_STRETCHED.search(folded))


def _outline(word: str) -> str:
    """Return the letters that a misspelling must share with its word, if there is no lexicon."""
    return word[0] + word[-_INFLECTED_LETTERS:]


class CorpusSlips:
    """Judges each word when it is first met, so that loading a model costs nothing."""

    def __init__(self, engine: Engine) -> None:
        self._model, self._ngrams, self._speller = engine.model, engine.ngrams, engine.speller
        self._language = engine.model.language
        self._wrong: dict[str, str] = {}
        self._judged = itertools.count()

    @functools.cached_property
    def right(self) -> set[str]:
        """The spellings found to be right so far. The commonest words need no lexicon."""
        least = max(_COMMON_WORD, _COMMON_AVERAGE_WORDS * self._speller.average_word)
        return set(self._speller.words_above(least))

    def right_spelling(self, word: str) -> str:
        """Return the word that a spelling of the model's is a slip for, or else that spelling."""
        if word in self.right:
            return word
        if word not in self._wrong:
            if next(self._judged) == _BRIEF_USE:
                self.right.update(self._listed_words())
            # Capitals mark a name, which may be spelled in any way.
            meant = self._meant(fold(word)) if word.islower() and self._is_suspect(word) else None
            if meant is None:
                self.right.add(word)
                return word
            self._wrong[word] = meant
        return self._wrong[word]

    def is_inflection(self, folded: str, other: str, likelihood: float) -> bool:
        """Tell whether two spellings may be forms of one word, of which a model has only some."""
        if has_lexicon(self._language):
            return folded.startswith(other) and folded[len(other) :] in _ENDINGS
        is_edit = likelihood < ONLY_MARKS and sorted(folded) != sorted(other)
        return is_edit and folded[-_INFLECTED_LETTERS:] != other[-_INFLECTED_LETTERS:]

    def _listed_words(self) -> list[str]:
        """Return the lexicon's words that the model often offers, to save judging each in turn."""
        vocabulary, sums = self._model.vocabulary, self._ngrams.allowed.unigram_sums
        ids = vocabulary.ids(lexicon(self._language).words())
        return vocabulary.words.take(ids[sums[ids + 1] - sums[ids] > _OFTEN_OFFERED]).tolist()

    def _is_suspect(self, word: str) -> bool:
        """Rule out most words at a glance, which saves a search for each."""
        if has_lexicon(self._language):
            return word not in lexicon(self._language)
        return _outline(word) in self._common_outlines or word in self._speller.unmarked

    @functools.cached_property
    def _common_outlines(self) -> frozenset[str]:
        # No word is much rarer than a quarter of the average one.
        words = self._speller.words_above(_UNAIDED_RATIO * self._speller.average_word / 4)
        return frozenset(_outline(word) for word in words if len(word) >= _UNAIDED_LETTERS - 1)

    def _meant(self, folded: str) -> str | None:
        speller, number = self._speller, self._model.vocabulary.find(folded)
        own = speller.probability(number, number + 1)
        if not own or len(folded) < min(LEAST_ODDS) or is_stretched(folded):
            return None
        if has_lexicon(self._language):
            if phrase := self._run_together(folded, own):
                return phrase
            is_long = len(folded) >= max(LEAST_ODDS)
            least = own * min(LEAST_ODDS.values())
            easy = LEAST_LIKELIHOOD_IF_LONG if is_long else LEAST_LIKELIHOOD
        else:
            least, easy = own * _UNAIDED_RATIO * _UNAIDED_LIKELIHOOD, _UNAIDED_LIKELIHOOD
        meant = None
        for other, likelihood in speller.near_words(folded, number, least, easy).items():
            probability, word = speller.probability(other, other + 1), self._ngrams.spell(other, 0)
            weight = probability * likelihood
            if weight > least and self._is_slip(folded, fold(word), likelihood, probability / own):
                meant, least = word, weight
        return meant

    def _is_slip(self, folded: str, other: str, likelihood: float, ratio: float) -> bool:
        if other.translate(_SPELLED_OUT) == folded:
            return ratio >= _DIGRAPH_RATIO
        if self.is_inflection(folded, other, likelihood):
            return False
        if has_lexicon(self._language):
            is_swap = sorted(folded) == sorted(other)
            length = max(LEAST_ODDS) if is_swap else min(len(folded), max(LEAST_ODDS))
            return (
                ratio * likelihood >= LEAST_ODDS[length]
                and ratio >= LEAST_RATIO
                and self._is_well_spelled(other)
            )
        return (
            len(folded) >= _UNAIDED_LETTERS and ratio >= _UNAIDED_RATIO and likelihood < ONLY_MARKS
        )

    def _is_well_spelled(self, folded: str) -> bool:
        """Tell whether a word is the lexicon's, or a long and common name such as `Wednesday`."""
        word = self._model.vocabulary.find(folded)
        spelling = self._ngrams.spell(word, 0)
        if spelling.islower() or spelling.startswith("I'"):
            return folded in lexicon(self._language)
        is_common = self._speller.probability(word, word + 1) > _COMMON_NAME
        return is_common and len(folded) >= max(LEAST_ODDS)

    def _run_together(self, folded: str, own: float) -> str | None:
        """Return the commoner phrase with a function word, such as `a lot`."""
        splits = self._speller.splits(folded)
        sums = self._ngrams.allowed.unigram_sums
        splits = splits[(sums[splits + 1] - sums[splits] > FUNCTION_WORD).any(axis=1)]
        if not len(splits):
            return None
        weights = np.maximum(*(weigh_phrases(self._model.trie, x, splits) for x in _HISTORIES))
        ids = [word for word in splits[weights.argmax()].tolist() if word != UNKNOWN]
        words = [self._ngrams.spell(word, 0) for word in ids]
        if weights.max() >= MISSING_SPACE * _PHRASE_RATIO * own and all(
            len(word) > 1 or word in "aI" for word in words
        ):
            return " ".join(words)
        return None


class RightSpellings(Rescorer):
    """Puts the right word in the place of each of the corpus's misspellings."""

    def __init__(self, below: CandidateSource, engine: Engine) -> None:
        super().__init__(below)
        self._slips = engine.shared(CorpusSlips)
        # Without a lexicon, tables are built first, for which a single `predict` should not wait.
        self._shortest_prefix = 0 if has_lexicon(engine.model.language) else _UNAIDED_PREFIX

    def best(self, cursor: Cursor, count: int) -> list[Candidate]:
        found, right = self.below.best(cursor, count), self._slips.right
        for word, _ in found:
            if word not in right and word.islower() and len(cursor.typed) >= self._shortest_prefix:
                return self._respelled(cursor, found, count)
        return found

    def _respelled(self, cursor: Cursor, found: list[Candidate], count: int) -> list[Candidate]:
        right_spelling, asked = self._slips.right_spelling, count
        while True:
            shares: dict[str, float] = {}
            for word, share in found:
                meant = right_spelling(word)
                shares.setdefault(meant if cursor.typed else meant.partition(" ")[0], share)
            if len(shares) >= count or len(found) < asked:
                return list(shares.items())[:count]
            asked *= 2
            found = self.below.best(cursor, asked)
