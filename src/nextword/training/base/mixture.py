"""Mixing. In: the text's n-grams and the base's. Out: one backoff model that sums to one.

    P(word | context) = own_part(context) * P_own(word | context)
                      + base_part(context) * P_base(word | context)
                      + backoff(context) * P(word | shorter context)

P_own and P_base are each side's shares in that context, scaled to sum to one. `gates.py` sets the
three weights. The base's shares first lean towards the words that the text favours (Kneser and
others, 1997): each is multiplied by ratio(word) ** _PREFERENCE, where

    ratio(word) = (N * P_own(word) + 1) / (N * P_base(word) + 1), and the text has N distinct pairs.
"""

from collections.abc import Sequence

import numpy as np

from nextword.model.tables import Table
from nextword.text.strings import Ids, Positions
from nextword.training.base.gates import BASE, OWN, Array, Contexts, Examples, divide
from nextword.training.base.tree import MISSING, ROOT, Interpolated, even_probability, overlay

_PREFERENCE = 0.4
_MOST_KEPT = 0.999


class Overlay:
    """The n-grams of both sides in one tree. The text's tables must have the base's word ids."""

    def __init__(self, tables: Sequence[Table], base: Interpolated) -> None:
        own = Interpolated.of(tables, tables[0].words, base.tree.word_count)
        self.tree, places = overlay([own.tree, base.tree])
        tree, pairs = (
            self.tree,
            len(tables[1].words) if tables[1:] else np.count_nonzero(own.unigrams),
        )
        ratios = (pairs * own.unigrams + 1) / (pairs * base.unigrams + 1)

        self._chances, self._kept, self._followers = np.zeros((3, 2, len(tree)), np.float32)
        for side, model, factors in ((OWN, own, ratios**0), (BASE, base, ratios**_PREFERENCE)):
            shares, nodes = model.shares * factors[model.tree.words], places[side]
            totals = model.tree.sum_by_context(shares)
            self._chances[side, nodes] = shares / np.maximum(totals, 1e-30)[model.tree.parents]
            self._kept[side, nodes] = model.kept
            self._followers[side, nodes] = model.tree.sum_by_context(shares > 0)

        # Above 0, the words of a context are more like the text than like the base's language.
        self._leanings, logs = np.zeros(len(tree), np.float32), np.log(ratios)
        for level in tree.levels[:-1]:
            self._leanings[level] = self._leanings[tree.parents[level]] + logs[tree.words[level]]

    def tables(self, weights: Array) -> list[Table]:
        tree = self.tree
        parts, backoffs = np.zeros((2, len(tree)), np.float32), np.ones(len(tree), np.float32)
        is_context = self._followers[OWN] + self._followers[BASE] > 0
        for depth, level in enumerate([slice(0, 1), *tree.levels[:-1]]):
            nodes = level.start + np.flatnonzero(is_context[level])
            parts.T[nodes], backoffs[nodes] = divide(weights, depth, self._describe(nodes))
        return tree.tables((parts.take(tree.parents, 1) * self._chances).sum(axis=0), backoffs)

    def examples(self, tokens: Ids, importance: Array) -> Examples:
        contexts, ngrams = self.tree.walk(tokens)
        chances = [(self._chances[:, nodes] * (nodes != MISSING)).T for nodes in ngrams]
        even = even_probability(self.tree.word_count)
        return Examples([*map(self._describe, contexts)], chances, even, importance)

    def _describe(self, nodes: Positions) -> Contexts:
        """Return the `gates.FEATURES` of some contexts. What a side lacks counts as 0."""
        followers = self._followers[:, nodes] * (nodes != MISSING)
        is_known, total = followers > 0, np.maximum(followers.sum(axis=0), 1)
        # Of the empty context, only the number of each side's words says how sure it is.
        has_words = nodes != ROOT
        kept = np.where(is_known & has_words, self._kept[:, nodes], 0.5).clip(
            1 - _MOST_KEPT, _MOST_KEPT
        )
        columns = [
            np.ones(len(nodes)),
            is_known.all(axis=0) & has_words,
            *np.log(kept / (1 - kept)),
            *np.log(np.where(is_known, followers / total, 1)),
            has_words * np.log(total) / 3,
            self._leanings[nodes] / 3,
        ]
        return Contexts(np.column_stack(columns), is_known.T)
