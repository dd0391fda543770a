"""Reading misspelled words before the cursor as the words that were meant."""

import functools
import math
import re
from typing import TypeVar

import numpy as np

from nextword.candidates.cursor import Cursor
from nextword.candidates.engine import Engine
from nextword.model.trie import score_tokens
from nextword.text.strings import Ids, Strings
from nextword.text.tokenizer import START, UNKNOWN, tokenize
from nextword.text.wordlists import word_list

RARE_WORD = 4e-6
"""Only unknown words, and those under this unigram probability, may be misspellings."""
LEAST_ODDS = 1.0
"""A known word is doubted only if P(other word) * P(typed | other word) > this * P(word)."""
LEAST_LIKELIHOOD = 1e-4
"""P(typed | other word). Further off, a word is more often one that the model lacks."""
UNKNOWN_SHARE = 1e-5
"""What one unknown word is taken to have of the probability of them all."""

_LEAST_WEIGHT = 1e-10
_MOST_CANDIDATES = 4
_MOST_REACH = 4
_MOST_REMEMBERED = 4096
_STRETCH = re.compile(r"(\w)\1\1+")

Value = TypeVar("Value")


class ContextReader:
    def __init__(self, engine: Engine) -> None:
        model, allowed = engine.model, engine.ngrams.allowed
        self._model, self._speller = model, engine.speller
        self._reach = min(model.order - 1, _MOST_REACH)
        doubtful = allowed.offerable & (np.diff(allowed.unigram_sums) < RARE_WORD)
        doubtful[UNKNOWN] = True
        self._doubtful = bytearray(doubtful.data)
        # Each keystroke of the next words asks again. Hashes are the keys, so no text is kept.
        self._candidates: dict[int, list[tuple[int, float]]] = {}
        self._changes: dict[int, list[tuple[int, int]]] = {}

    def repair(self, cursor: Cursor) -> Cursor:
        """Return the cursor with the likeliest reading of its history. Its text is left alone."""
        history, doubtful = cursor.history, self._doubtful
        for token in history[-self._reach :].tolist() if self._reach else ():
            if doubtful[token]:
                break
        else:
            return cursor
        before = cursor.before
        key = hash((before[-200:], history[-2 * self._reach :].tobytes()))
        changes = self._changes.get(key)
        if changes is None:
            changes = self._read(before, history[-2 * self._reach :].copy())
            _remember(self._changes, key, changes)
        if doubtful[history[-1]] and cursor.typed:
            cursor = cursor._replace(follows_rare_word=True)
        if not changes:
            return cursor
        history = history.copy()
        for place, word in changes:
            history[place] = word
        return cursor._replace(history=history)

    def _read(self, before: str, tokens: Ids) -> list[tuple[int, int]]:
        """Return the tokens to change, counted from the end, and what to."""
        ids = tokens.tolist()
        first = len(ids)
        while first > max(1, len(ids) - self._reach) and ids[first - 1] != START:
            first -= 1
        spelled = self._last_tokens(before, len(ids) - first) if UNKNOWN in ids[first:] else []
        for place in range(first, len(ids)):
            word = ids[place]
            if not self._doubtful[word]:
                continue
            if word != UNKNOWN:
                folded = self._model.vocabulary.words.at(word)
            elif len(ids) - place <= len(spelled):
                folded = spelled[place - len(ids)]
            else:
                continue
            if candidates := self._candidates_for(folded, word):
                own = (word, UNKNOWN_SHARE if word == UNKNOWN else 1.0)
                tokens[place] = max(
                    [own, *candidates], key=lambda x: self._score(tokens, place, *x)
                )[0]
        read = enumerate(tokens.tolist(), -len(ids))
        return [(place, word) for place, word in read if word != ids[place]]

    def _last_tokens(self, before: str, count: int) -> list[str]:
        if cleaner := self._model.cleaner:
            return tokenize(cleaner.clean_text(before + " "))[-count:]
        return tokenize(" ".join(before.rsplit(" ", 2 * count)[-2 * count :]))[-count:]

    def _candidates_for(self, folded: str, word: int) -> list[tuple[int, float]]:
        candidates = self._candidates.get(hash(folded))
        if candidates is None:
            probability = self._speller.probability
            least = LEAST_ODDS * probability(word, word + 1) or _LEAST_WEIGHT
            found = self._speller.near_words(folded, word, least, LEAST_LIKELIHOOD)
            found = self._written_out(folded) or found
            by_odds = sorted(found.items(), key=lambda x: -x[1] * probability(x[0], x[0] + 1))
            candidates = by_odds[:_MOST_CANDIDATES]
            if candidates or word == UNKNOWN:
                _remember(self._candidates, hash(folded), candidates)
            else:
                self._doubtful[word] = False
        return candidates

    def _written_out(self, folded: str) -> dict[int, float]:
        """Return the word that a common abbreviation stands for, if the model has it."""
        table = _abbreviations(self._model.language)
        words = [table[short] for short in (folded, _STRETCH.sub(r"\1", folded)) if short in table]
        ids = self._model.vocabulary.ids(Strings.of(words)).tolist() if words else []
        return {word: 1.0 for word in ids if word != UNKNOWN}

    def _score(self, tokens: Ids, place: int, word: int, likelihood: float) -> float:
        tokens[place] = word
        return sum(score_tokens(self._model.trie, tokens).tolist()[place:]) + math.log10(likelihood)


@functools.cache
def _abbreviations(language: str) -> dict[str, str]:
    entries = word_list("abbreviations.en") if language == "en" else ()
    return dict(entry.split("=") for entry in entries)


def _remember(memory: dict[int, Value], key: int, value: Value) -> None:
    if len(memory) >= _MOST_REMEMBERED:
        memory.clear()
    memory[key] = value
