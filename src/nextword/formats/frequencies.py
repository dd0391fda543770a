"""How often a model expects each word, and each pair of words, in running text.

Kneser-Ney's short n-grams tell in how many contexts a word stands, not how often. So the model is
run as a Markov chain whose states are its n-grams, until their shares settle.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword.model.model import Model
from nextword.model.tables import Table, find_extensions, parents
from nextword.text.strings import Positions
from nextword.text.tokenizer import END, START

Shares = NDArray[np.float64]

_STEPS, _UNSETTLED_STEPS = 20, 5


class Frequencies(NamedTuple):
    words: Shares
    firsts: Positions
    seconds: Positions
    pairs: Shares
    """The shares of the bigrams that the model stores, whose words are in the two above."""


def expected_frequencies(model: Model) -> Frequencies:
    tables = [table for table in model.tables() if len(table.words)]
    contexts = [parents(table.starts) for table in tables[:-1]]
    chances = [10 ** table.probabilities.astype(float) for table in tables]
    if len(tables) == 1:
        return Frequencies(chances[0], np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))
    if model.settings["method"] == "kneser-ney":
        words, pairs = _settle(tables, contexts, chances)
    else:
        words, pairs = chances[0], chances[0][contexts[0]] * chances[1]
    total = words.sum()
    return Frequencies(words / total, contexts[0], tables[1].words.astype(np.int64), pairs / total)


def _settle(
    tables: list[Table], contexts: list[Positions], chances: list[Shares]
) -> tuple[Shares, Shares]:
    suffixes = _suffixes(tables, contexts)
    backoffs = [10 ** table.backoffs.astype(float) for table in tables[:-1]] + [np.ones(1)]
    states = [chances[0].copy(), *map(np.zeros_like, chances[1:])]
    settled, ends = (
        list(map(np.zeros_like, chances)),
        [np.flatnonzero(t.words == END) for t in tables],
    )
    for step in range(_STEPS):
        # What reaches a context is its own share, and what longer ones pass down by backing off.
        reached = _passed_down(states, backoffs, suffixes)
        if step >= _UNSETTLED_STEPS:
            for total, state in zip(settled, states, strict=True):
                total += state
        passed = [share * weight for share, weight in zip(reached, backoffs, strict=True)]
        for depth, chance in enumerate(chances):
            offered = reached[depth - 1][contexts[depth - 1]] if depth else passed[0].sum()
            if depth + 1 < len(tables):  # A longer n-gram takes its word's share from this one.
                taken = passed[depth][contexts[depth]]
                offered = offered - np.bincount(suffixes[depth], taken, len(chance))
            states[depth] = chance * np.maximum(offered, 0)
        ended = 0.0
        for state, own in zip(states, ends, strict=True):
            ended += state[own].sum()
            state[own] = 0
        states[0][START] = ended
    words, pairs, *_ = _passed_down(settled, [np.ones(1)] * len(states), suffixes)
    return words, pairs


def _passed_down(
    states: list[Shares], weights: list[Shares], suffixes: list[Positions]
) -> list[Shares]:
    totals = [states[-1]]
    for depth in range(len(states) - 2, -1, -1):
        from_above = np.bincount(
            suffixes[depth], totals[0] * weights[depth + 1], len(states[depth])
        )
        totals.insert(0, states[depth] + from_above)
    return totals


def _suffixes(tables: list[Table], contexts: list[Positions]) -> list[Positions]:
    """Return, for each order from 2, where each n-gram's suffix is in the order below."""
    suffixes = [tables[1].words.astype(np.int64)]
    for depth in range(2, len(tables)):
        wanted = suffixes[-1][contexts[depth - 1]], tables[depth].words.astype(np.int64)
        found = find_extensions(tables[depth - 2].starts, tables[depth - 1].words, *wanted)
        suffixes.append(found.clip(min=0))  # A base from an ARPA file may lack a few.
    return suffixes
