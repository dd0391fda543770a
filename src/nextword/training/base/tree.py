"""The n-grams of all orders as one tree, in which two models can be laid over each other.

Any backoff model can be written as an interpolated one, with a share for each n-gram:

    P(word | context) = share(context word) + backoff(context) * P(word | shorter context)

The empty context backs off to an even distribution over the words.
"""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from nextword.model.tables import NEVER, Floats, Table, find_extensions, parents
from nextword.text.strings import Ids, Positions
from nextword.text.tokenizer import END, START

ROOT, MISSING = 0, -1


class Tree:
    """Node 0 is the empty context. The n-grams follow by order, then by context, then by word."""

    def __init__(self, keys: Sequence[Positions]) -> None:
        """Take each order's sorted keys: the context's node * the number of words + the word."""
        self.word_count = len(keys[0])
        bounds = np.cumsum([1, *map(len, keys)]).tolist()
        self.levels = [slice(first, stop) for first, stop in pairwise(bounds)]
        all_keys = np.concatenate([[0], *keys])
        self.parents = all_keys // self.word_count
        self.words = (all_keys - self.parents * self.word_count).astype(np.uint32)
        self.starts = 1 + np.cumsum(np.bincount(self.parents[1:] + 1, minlength=len(self) + 1))
        """The nodes from `starts[i]` up to `starts[i + 1]` extend node `i`."""

    def __len__(self) -> int:
        return len(self.words)

    def find(self, contexts: Positions, words: Ids | Positions) -> Positions:
        """Return the node of each word after its context, or `MISSING`."""
        return find_extensions(self.starts, self.words, contexts, words.astype(np.int64))

    def walk(self, tokens: Ids) -> tuple[Positions, Positions]:
        """Return the contexts and the n-grams of whole lines' tokens, with a row for each order."""
        contexts, ngrams = np.full((2, len(self.levels), len(tokens)), ROOT)
        words = tokens.astype(np.int64)
        opens_line = np.roll(words, 1) == END
        for depth in range(len(self.levels)):
            if depth:
                opening = self.levels[0].start + START if depth == 1 else MISSING
                contexts[depth] = np.where(opens_line, opening, np.roll(ngrams[depth - 1], 1))
            ngrams[depth] = self.find(contexts[depth], words)
        return contexts, ngrams

    def back_off(self, backoffs: Floats) -> tuple[Positions, Floats]:
        """Return each n-gram's longest suffix in the tree, and the backoff weight on the way."""
        suffixes, weights = np.full(len(self), ROOT), backoffs[self.parents]
        for level in self.levels[1:]:
            nodes, contexts = np.arange(level.start, level.stop), suffixes[self.parents[level]]
            while len(nodes):  # More than once only for an ARPA file that lacks some suffixes.
                suffixes[nodes] = found = self.find(contexts, self.words[nodes])
                nodes, contexts = nodes[found == MISSING], contexts[found == MISSING]
                weights[nodes] *= backoffs[contexts]
                contexts = suffixes[contexts]
        return suffixes, weights

    def sum_by_context(self, values: np.ndarray) -> Floats:
        return np.bincount(self.parents[1:], values[1:], len(self)).astype(np.float32)

    def tables(self, shares: Floats, backoffs: Floats) -> list[Table]:
        suffixes, weights = self.back_off(backoffs)
        probabilities = shares.copy()
        probabilities[ROOT] = even_probability(self.word_count)
        for level in self.levels:
            probabilities[level] += weights[level] * probabilities[suffixes[level]]
        logs, log_backoffs = np.log10(np.maximum(probabilities, 1e-30)), np.log10(backoffs)
        logs[self.levels[0].start + START] = NEVER
        return [
            Table(
                self.words[level],
                logs[level],
                log_backoffs[level],
                self.starts[level.start : level.stop + 1] - self.starts[level.start],
            )
            for level in self.levels
        ]


def even_probability(word_count: int) -> float:
    return 1 / (word_count - 1)  # `START` never comes next.


@dataclass
class Interpolated:
    tree: Tree
    shares: Floats

    @staticmethod
    def of(tables: Sequence[Table], new_ids: Ids, word_count: int) -> "Interpolated":
        """Give a model's words new ids, among `word_count`. The other words get no share."""
        keys, nodes = [np.arange(word_count)], [1 + new_ids.astype(np.int64)]
        for contexts, table in pairwise(tables):
            own = nodes[-1][parents(contexts.starts)] * word_count + new_ids[table.words]
            keys.append(np.sort(own, kind="stable"))
            nodes.append(1 + sum(map(len, keys[:-1])) + keys[-1].searchsorted(own))
        tree = Tree(keys)
        probabilities, backoffs = np.zeros(len(tree), np.float32), np.ones(len(tree), np.float32)
        for table, places in zip(tables, nodes, strict=True):
            probabilities[places], backoffs[places] = 10**table.probabilities, 10**table.backoffs
        probabilities[ROOT] = np.delete(probabilities[tree.levels[0]], START).min()
        suffixes, weights = tree.back_off(backoffs)
        return Interpolated(tree, np.maximum(probabilities - weights * probabilities[suffixes], 0))

    @property
    def unigrams(self) -> Floats:
        return self.shares[self.tree.levels[0]]

    @functools.cached_property
    def kept(self) -> Floats:
        """For each context, the sum of its n-grams' shares."""
        return self.tree.sum_by_context(self.shares)

    def sample(self, lines: int, length: int, seed: int) -> Ids:
        """Return the tokens of random lines of the model's language, cut off after `length`."""
        tree, random = self.tree, np.random.default_rng(seed)
        running = np.cumsum(self.shares, dtype=np.float64)
        contexts = np.full((len(tree.levels) + 1, lines), MISSING)
        contexts[0], contexts[1] = ROOT, tree.levels[0].start + START
        text = np.full((length + 1, lines), END)
        for words in text[:-1]:
            for depth, nodes in enumerate(contexts[:-1]):  # A longer context overrules a shorter.
                draws = random.random(lines) * (1 if depth else self.kept[ROOT])
                before = running[tree.starts[nodes] - 1]
                is_drawn = (nodes != MISSING) & (draws < self.kept[nodes])
                drawn = running.searchsorted((before + draws)[is_drawn]).clip(max=len(tree) - 1)
                words[is_drawn] = tree.words[drawn]
            contexts[1:] = [tree.find(nodes, words) for nodes in contexts[:-1]]
        has_ended = np.cumsum(text == END, axis=0) > (text == END)
        return text.T[~has_ended.T].astype(np.uint32)


def overlay(trees: Sequence[Tree]) -> tuple[Tree, list[Positions]]:
    """Return the tree of all their n-grams, and for each tree where its nodes lie in that one."""
    places, keys = [np.full(len(tree), ROOT) for tree in trees], []
    for depth in range(max(len(tree.levels) for tree in trees)):
        parts = [
            (own, level, own[tree.parents[level]] * tree.word_count + tree.words[level])
            for tree, own in zip(trees, places, strict=True)
            for level in tree.levels[depth : depth + 1]
        ]
        merged = np.sort(np.concatenate([own_keys for *_, own_keys in parts]), kind="stable")
        keys.append(merged[np.diff(merged, prepend=MISSING) > 0])
        for own, level, own_keys in parts:
            own[level] = 1 + sum(map(len, keys[:-1])) + keys[-1].searchsorted(own_keys)
    return Tree(keys), places
