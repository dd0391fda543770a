"""The probability of each next character, for scanning and gaze keyboards.

    P(c) = (1 - u) * sum of P(w) over the known words w that go on with c  +  u * P_spelling(c)

P(w) is the suggestions' own probability. u is the chance that the word is an unknown one, which
rises as the typed letters fit the known words less, and P_spelling is a trigram model of the
vocabulary's letters. The probability that the word ends is shared between a space and punctuation.
"""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from nextword.candidates.cursor import Cursor
from nextword.candidates.engine import Engine
from nextword.candidates.source import Candidate
from nextword.kernels import kernel, pinned
from nextword.model.mass import AllowedWords, offerable_mass, token_chances
from nextword.model.trie import Trie, look_up, match_history
from nextword.model.vocabulary import WordIndex, prefix_range
from nextword.text.characters import character_at, encode, fold
from nextword.text.letter_trigrams import WORD_END, LetterTrigrams
from nextword.text.search_keys import search_key
from nextword.text.spacing import awaits_word
from nextword.text.strings import Ids, Strings
from nextword.text.tokenizer import END, NUMBER

LISTED_WORDS = 8
"""So many words get their probabilities from all sources, and the others from the n-grams."""

_UNKNOWN_RATE = 0.02
"""The share of the words of new text that a large model lacks."""
_LEAST_UNKNOWN = 0.002
_DIGITS = "0123456789"
_AFTER_WORD, _BEFORE_WORD = '.,!?:;-)"', '("#'
_ENDS_NUMBER = 0.55
_NEGLIGIBLE = 1e-5
_UNLIKELY_END = 0.002
"""An end that is less likely goes to the space alone, which saves asking for punctuation."""
_LEAST_SPACE = 0.05
_FLOOR = 1e-6
"""Every character on the keyboard keeps this much, so that anything can be typed."""


class Letters:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._vocabulary = engine, engine.model.vocabulary
        allowed = np.flatnonzero(engine.ngrams.allowed.offerable)
        self._spelling = LetterTrigrams(self._vocabulary.words.take(allowed))
        ids = self._vocabulary.ids(Strings.of(_AFTER_WORD + _BEFORE_WORD))
        self._after_word = np.append(ids[: len(_AFTER_WORD)], np.uint32(END))
        self._before_word = np.append(ids[len(_AFTER_WORD) :], np.uint32(NUMBER))
        keys = [*self._spelling.alphabet[1:], *_DIGITS, *_AFTER_WORD, *_BEFORE_WORD, *" '\n"]
        self._floors = dict.fromkeys(keys, _FLOOR)

    def next(self, cursor: Cursor, candidates: list[Candidate]) -> dict[str, float]:
        """Return the probabilities, highest first, given the best words for the cursor."""
        weights = defaultdict(float, self._floors)
        typed = fold(cursor.typed)
        if typed or awaits_word(cursor.before):
            ending = self._add_word(cursor, typed, candidates, weights)
        else:
            ending = 1.0
        if ending > _UNLIKELY_END:
            self._add_ending(cursor, typed, ending, weights)
        else:
            weights[" "] += ending
        total = sum(weights.values())
        ranked = sorted(weights, key=weights.__getitem__, reverse=True)
        return {key: weights[key] / total for key in ranked}

    def _add_word(
        self, cursor: Cursor, typed: str, candidates: list[Candidate], weights: dict[str, float]
    ) -> float:
        """Add the characters that continue a word, and return the probability that it ends."""
        if typed[-1:].isdigit() and not candidates:
            for digit in _DIGITS:
                weights[digit] += (1 - _ENDS_NUMBER) / len(_DIGITS)
            return _ENDS_NUMBER
        known, mass = self._from_known_words(cursor, typed, candidates)
        spelled, following = self._spelling.read(typed)
        unknown = _UNKNOWN_RATE * spelled
        unknown = max(unknown / (unknown + mass), _LEAST_UNKNOWN) if known else 1.0
        for letter, share in known.items():
            weights[letter] += (1 - unknown) * share
        for letter, share in zip(self._spelling.alphabet, following.tolist(), strict=True):
            weights[letter] += unknown * share
        if not typed:
            *marks, number = self._chances(cursor.history, self._before_word)
            for mark, chance in zip(_BEFORE_WORD, marks, strict=True):
                weights[mark] += chance / 2  # Half of all quotes close.
            for digit in _DIGITS:
                weights[digit] += number / len(_DIGITS)
        ending, weights[WORD_END] = weights[WORD_END] - _FLOOR, _FLOOR
        return ending if typed else 0.0

    def _from_known_words(
        self, cursor: Cursor, typed: str, candidates: list[Candidate]
    ) -> tuple[dict[str, float], float]:
        """Return the share of each next letter, and the probability of the words that fit."""
        # A correction is left out: it would change letters that are typed already.
        folded = [fold(word) for word, _ in candidates]
        shares: dict[str, float] = defaultdict(float)
        for word, (_, share) in zip(folded, candidates, strict=True):
            if word.startswith(typed):
                shares[word[len(typed) : len(typed) + 1] or WORD_END] += share
        # The cursor's words begin with the search key, if none begins as typed.
        is_exact = typed.isascii() or self._vocabulary.span(typed) == (
            cursor.first_id,
            cursor.end_id,
        )
        prefix = typed if is_exact else search_key(typed)
        model, prefix_bytes = self._engine.model, len(encode(prefix))
        spans, rests, mass = _unlisted_masses(
            model.trie,
            self._engine.ngrams.allowed,
            self._vocabulary.index,
            cursor.history,
            (cursor.first_id, cursor.end_id, prefix_bytes),
            np.array([*map(self._vocabulary.find, folded)], np.uint32),
        )
        unlisted = max(1 - sum(share for _, share in candidates), 0) / float(rests.sum() or 1)
        text = self._vocabulary.words.text.data
        for (start, stop), rest in zip(spans.tolist(), rests.tolist(), strict=True):
            if (letter := str(text[start:stop], "utf-8")) in self._floors:
                shares[letter] += unlisted * rest
        total = sum(shares.values())
        if not total:
            return {}, 0.0
        # A word of the user's own has no mass in the model.
        return {letter: share / total for letter, share in shares.items()}, mass or 1.0

    def _add_ending(
        self, cursor: Cursor, typed: str, ending: float, weights: dict[str, float]
    ) -> None:
        history = cursor.history
        if typed:
            history = np.append(history, self._engine.ngrams.tokens(typed))
        chances = self._chances(history, self._after_word)
        for mark, chance in zip(f"{_AFTER_WORD}\n", chances, strict=True):
            weights[mark] += ending * chance
        weights[" "] += ending * max(1 - sum(chances), _LEAST_SPACE)

    def _chances(self, history: Ids, tokens: Ids) -> list[float]:
        return token_chances(self._engine.model.trie, history, tokens).tolist()


@pinned
@kernel
def _unlisted_masses(
    trie: Trie,
    allowed: AllowedWords,
    index: WordIndex,
    history: Ids,
    fitting: tuple[int, int, int],
    listed: Ids,
) -> tuple[NDArray[np.int64], NDArray[np.float64], float]:
    """Group the words that fit by their next character.

    `fitting` is their range of ids and the bytes of their common prefix. Return where each
    character stands in the vocabulary's text, the probability of its words that are not `listed`,
    and the probability of all the words.
    """
    first, end, prefix_bytes = fitting
    matches = match_history(trie, history)
    most = min(end - first, 4096)
    # Such as the letters of foreign scripts, which are many and would get no key.
    least = _NEGLIGIBLE * (allowed.unigram_sums[end] - allowed.unigram_sums[first])
    spans, masses, count, total = np.empty((most, 2), np.int64), np.empty(most), 0, 0.0
    while first < end and count < most:
        start = index.offsets[first] + prefix_bytes
        stop = start + character_at(index.text, start)[1]
        is_whole = stop == index.offsets[first + 1]
        group_end = prefix_range(index, index.text, index.offsets[first], stop)[1]
        group_end = first + 1 if is_whole else max(group_end, first + 1)
        if allowed.unigram_sums[group_end] - allowed.unigram_sums[first] > least:
            mass = offerable_mass(trie, matches, allowed, first, group_end)
            total += mass
            for word in listed:
                if first <= word < group_end:
                    mass -= 10 ** look_up(trie, matches, word, len(matches) - 1)[0]
            spans[count, 0], spans[count, 1], masses[count] = start, stop, max(mass, 0.0)
            count += 1
        first = group_end
    return spans[:count], masses[:count], total
