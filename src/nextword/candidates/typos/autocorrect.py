"""Deciding whether a finished word is a slip, surely enough to replace it unasked.

Each correction w weighs SLIP_RATE times what the noisy channel gives it. The word as typed weighs

    P(typed | context)  +  P(a word that the model lacks | context) * P_letters(typed)

    P_letters = P_trigrams(typed) + COINED / 26 ** letters

The trigrams are those of the vocabulary's spellings. P(typed | context) is 0 for a known
misspelling. The best correction is made if it has LEAST_CERTAINTY of the sum of all weights.
"""

import re

import numpy as np

from nextword.candidates.cursor import Cursor
from nextword.candidates.engine import Engine
from nextword.candidates.source import Candidate
from nextword.candidates.typos.channel import (
    CONTEXT_POWER,
    TYPICAL_WORD,
    UNIGRAM_POWER,
    NoisyChannel,
    OwnWords,
)
from nextword.candidates.typos.context import ContextReader
from nextword.candidates.typos.corpus_slips import FUNCTION_WORD, CorpusSlips, is_stretched
from nextword.candidates.typos.joining import joined_word
from nextword.text.characters import fold
from nextword.text.letter_trigrams import WORD_END, LetterTrigrams
from nextword.text.lexicon import has_lexicon, lexicon
from nextword.text.sentences import starts_sentence
from nextword.text.strings import Ids
from nextword.text.tokenizer import UNKNOWN

SLIP_RATE = 0.05
"""The share of typed words that are misspelled."""
LEAST_CERTAINTY = 0.7
COINED = 0.3
"""The weight of any string of letters at all, since brands and slang are not spelled like words."""
OPENING_NAME = 30.0
"""What the word as typed is multiplied by if it has a capital: it opens a sentence, but may still
be a name. Anywhere else, a word with a capital is left alone."""
WITHOUT_LEXICON = 100.0
"""The same where no lexicon tells the right words that the model lacks."""

_COMMON_WORD = 1e-5
_MOST_UNLISTED = 0.05
"""However small a model is, a lexicon lacks no more than this share of the words of a text."""
_ALPHABET = 26
_LEAST_WEIGHT = 1e-14
_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*")
_STANDS_ALONE = re.compile(r"(?:\A|\s)[^\w\s@#/\\.-]*\Z")


class Autocorrector:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._ngrams, self._speller = engine, engine.ngrams, engine.speller
        self._vocabulary, self._language = engine.model.vocabulary, engine.model.language
        self._channel, self._slips = engine.shared(NoisyChannel), engine.shared(CorpusSlips)
        self._context = engine.shared(ContextReader)
        unigrams = np.diff(engine.ngrams.allowed.unigram_sums)
        known = np.flatnonzero(unigrams)
        self._letters = LetterTrigrams(self._vocabulary.words.take(known))
        # As Good and Turing found, unseen words weigh about as much as the rarest seen ones do.
        rarest = known[unigrams[known] <= 1.01 * unigrams[known].min(initial=1.0)]
        self._rare_words, self._unseen_words = rarest[:1].astype(np.uint32), float(len(rarest))
        if has_lexicon(self._language) and len(rarest):
            self._unseen_words = min(self._unseen_words, _MOST_UNLISTED / unigrams.item(rarest[0]))

    def correct(self, cursor: Cursor, own: OwnWords | None) -> Candidate | None:
        """Return the word that should replace `cursor.typed`, and the probability of that."""
        folded = fold(cursor.typed)
        if not _WORD.fullmatch(folded) or (own and own.has(folded)):
            return None
        cursor = self._context.repair(cursor)
        found = [joined] if (joined := joined_word(self._engine, cursor)) else []
        if self._may_be_slip(cursor, folded):
            found += self._channel.corrections(cursor, own, _LEAST_WEIGHT, unfinished=False)
        found = self._channel.shortlist(found, own)
        best = found[0] if found else None
        if best is None or self._slips.is_inflection(folded, fold(best.word), best.likelihood):
            return None
        rates = [self._speller.rate(fold(word)) for word in best.word.split()]
        if not self._is_safe_choice(cursor, best.word, max(rates), own):
            return None
        # The channel favours rare words, which suits a choice among corrections but not this one.
        rarity = min(max(rates) / TYPICAL_WORD or 1.0, 1.0) ** (1 - CONTEXT_POWER - UNIGRAM_POWER)
        total = sum(x.weight for x in found) + self._as_typed(cursor, folded) / (SLIP_RATE * rarity)
        return (best.word, best.weight / total) if best.weight >= LEAST_CERTAINTY * total else None

    def _is_safe_choice(self, cursor: Cursor, word: str, rate: float, own: OwnWords | None) -> bool:
        """Tell whether a word may be put in unasked. `rate` is that of its commonest part."""
        if own and own.has(fold(word)):
            return True
        if " " in word:  # Two plain words, such as `motor home`, are often rightly written as one.
            return rate > FUNCTION_WORD
        if not cursor.typed.islower():
            # One name is no slip for another, and a rare word may be what a brand is named after.
            is_name = has_lexicon(self._language) and fold(word) not in lexicon(self._language)
            return rate > _COMMON_WORD and not is_name
        return rate > _COMMON_WORD or fold(word) in lexicon(self._language)

    def _may_be_slip(self, cursor: Cursor, folded: str) -> bool:
        """Rule out right words, names, parts of paths and compounds, and stretched words."""
        typed, before = cursor.typed, cursor.before
        return bool(
            (typed.islower() or (typed[1:].islower() and starts_sentence(before)))
            and folded not in lexicon(self._language)
            and _STANDS_ALONE.search(before, max(len(before) - 8, 0))
            and not is_stretched(folded)
            # Whoever swears does not mean the nearest polite word.
            and self._engine.word_filter.passes(folded)
        )

    def _as_typed(self, cursor: Cursor, folded: str) -> float:
        weight = self._unseen_words * self._probability(cursor, self._rare_words)
        weight *= self._letters.read(folded + WORD_END)[0] + COINED / _ALPHABET ** len(folded)
        if not has_lexicon(self._language):
            weight *= WITHOUT_LEXICON
        number = self._vocabulary.find(folded)
        if number != UNKNOWN:
            spelling = self._vocabulary.spelling(number)
            if self._slips.right_spelling(spelling) == spelling:
                weight += self._probability(cursor, np.array([number], np.uint32))
        return weight if cursor.typed.islower() else weight * OPENING_NAME

    def _probability(self, cursor: Cursor, word: Ids) -> float:
        return float(10 ** self._ngrams.token_scores(cursor, word).sum())
