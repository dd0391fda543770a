"""Merging the n-grams of an ARPA file that differ only in case.

A folded (lower-case) context stands for its variants, each with its share of their probability:

    P(word | context) = sum of share(variant) * P(word in any case | variant)

A variant that does not list the word backs off. So each listed probability is split into what
backing off would give and the n-gram's own part. Own parts and backoff weights are averaged apart,
which keeps every context's probabilities summing to one.
"""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from nextword.formats.arpa_reader import Entries
from nextword.model.tables import NEVER
from nextword.text.strings import Ids, Positions

Values = NDArray[np.float64]

_MISSING = -1
# `<s>` has no probability, but the contexts that open with it still need their shares.
_LEAST_FACTOR = 1e-30


def merge_case_variants(orders: list[Entries], folded_ids: Ids) -> list[Entries]:
    """Return the entries of each order in folded ids, given the folded id of each written word."""
    size = max(len(folded_ids), int(folded_ids.max()) + 1)
    written, folded, merged = _Backoff(size), _Backoff(size), []
    # For each context of the order at hand: its probability as a phrase, and its share. The extra
    # value at the end is for contexts that the file lacks.
    phrases, shares = np.ones(2), np.ones(2)
    for entries in orders:
        probabilities, backoffs = (10.0 ** logs.astype(float) for logs in entries[1:])
        contexts, words = written.find(entries.words[:, :-1]), folded_ids[entries.words]
        _, first, groups = np.unique(folded.keys_of(words), return_index=True, return_inverse=True)
        words = words[first]

        weights = shares[contexts]
        own = np.bincount(groups, weights * (probabilities - written.backed_off(entries.words)))
        # In Katz's models an own part can be negative, and might then outweigh the rest.
        least = np.where(own < 0, np.bincount(groups, weights * probabilities), 0)
        total = np.maximum(own + folded.backed_off(words), least)

        phrases = phrases[contexts] * np.maximum(probabilities, _LEAST_FACTOR)
        shares = phrases / np.bincount(groups, phrases)[groups]
        mean_backoffs = np.bincount(groups, shares * backoffs).astype(float)
        phrases, shares = np.append(phrases, _LEAST_FACTOR), np.append(shares, 0.0)

        written.add(entries.words, probabilities, backoffs)
        folded.add(words, total, mean_backoffs)
        merged.append(Entries(words, _log10(np.minimum(total, 1)), _log10(mean_backoffs)))
    return merged


def _log10(values: Values) -> NDArray[np.float32]:
    return np.log10(np.maximum(values, 10.0**NEVER)).astype(np.float32)


@dataclass
class _Order:
    keys: Positions
    """In order. A key is the context's row times the vocabulary's size, plus the last word."""
    rows: Positions
    probabilities: Values
    backoffs: Values


@dataclass
class _Backoff:
    """A backoff model that grows by an order at a time, and answers for many n-grams at once."""

    vocabulary_size: int
    levels: list[_Order] = field(default_factory=list)

    def add(self, ngrams: Ids, probabilities: Values, backoffs: Values) -> None:
        keys = self.keys_of(ngrams)
        rows = np.argsort(keys, kind="stable")
        # Each column ends with the value for a missing n-gram, so that `_MISSING` can index it.
        self.levels.append(
            _Order(
                np.append(keys[rows], np.iinfo(np.int64).max),
                np.append(rows, _MISSING),
                np.append(probabilities, 0.0),
                np.append(backoffs, 1.0),
            )
        )

    def keys_of(self, ngrams: Ids) -> Positions:
        return self.find(ngrams[:, :-1]) * self.vocabulary_size + ngrams[:, -1]

    def find(self, ngrams: Ids) -> Positions:
        """Return the row of each n-gram, or `_MISSING`. The empty n-gram has row 0."""
        if not ngrams.shape[1]:
            return np.zeros(len(ngrams), np.int64)
        level, keys = self.levels[ngrams.shape[1] - 1], self.keys_of(ngrams)
        at = level.keys.searchsorted(keys)
        return np.where((level.keys[at] == keys) & (keys >= 0), level.rows[at], _MISSING)

    def backed_off(self, ngrams: Ids) -> Values:
        """Return the probability that each n-gram would have if it were not listed."""
        if ngrams.shape[1] == 1:
            return np.zeros(len(ngrams))
        level, suffixes = self.levels[ngrams.shape[1] - 2], ngrams[:, 1:]
        rows = self.find(suffixes)
        shorter = level.probabilities[rows]
        shorter[rows == _MISSING] = self.backed_off(suffixes[rows == _MISSING])
        return level.backoffs[self.find(ngrams[:, :-1])] * shorter
