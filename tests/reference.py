"""A language model in dicts and loops, too plain to be wrong, and the texts to try it on."""

import math
from collections import Counter, defaultdict

import numpy as np
from hypothesis import strategies as st

from nextword.candidates.filtering import are_words
from nextword.model.trie import score_tokens
from nextword.text.characters import fold
from nextword.text.strings import Strings
from nextword.text.tokenizer import MARKERS, tokenize

WORDS = ["a", "an", "and", "ant", "b", "be", "bee", "é", "я", ",", "7"]
corpora = st.lists(
    st.lists(st.sampled_from(WORDS), min_size=1, max_size=9).map(" ".join), min_size=1, max_size=25
).map(lambda lines: [*lines, "an ant"])
contexts = st.lists(st.sampled_from([*WORDS, "unseen"]), max_size=6).map(" ".join)
prunings = st.lists(st.integers(0, 2), max_size=5).map(lambda counts: [0, *sorted(counts)])


def zipf_lines(lines, vocabulary, seed=0):
    """Return text with frequent and rare words, and with word pairs that recur."""
    random = np.random.default_rng(seed)
    spell = str.maketrans("0123456789", "abcdefghij")
    result = []
    for length in random.integers(1, 14, lines):
        ranks = random.zipf(1.3, length)
        ranks = np.where(random.random(length) < 0.5, ranks, ranks + np.roll(ranks, 1) * 3)
        result.append(" ".join("w" + str(rank % vocabulary).translate(spell) for rank in ranks))
    return result


def count_ngrams(lines, order):
    counts = Counter()
    for line in lines:
        if tokens := tokenize(line):
            tokens = ["<s>", *tokens, "</s>"]
            for length in range(1, order + 1):
                counts.update(zip(*(tokens[i:] for i in range(length)), strict=False))
    del counts["<s>",]
    return counts


def word_ngrams(lines, order):
    """Count the n-grams that are words only, as the report does."""
    counts = Counter()
    for line in lines:
        words = [t if t[0] != "<" and any(map(str.isalpha, t)) else None for t in tokenize(line)]
        ngrams = zip(*(words[start:] for start in range(order)), strict=False)
        counts.update(" ".join(ngram) for ngram in ngrams if all(ngram))
    return counts


def adjust_counts(counts, order):
    continuations = Counter(ngram[1:] for ngram in counts if len(ngram) > 1)
    return {
        ngram: count if len(ngram) == order or ngram[0] == "<s>" else continuations[ngram]
        for ngram, count in counts.items()
    }


class KneserNey:
    """Interpolated modified Kneser-Ney, as in Chen and Goodman's equation 17."""

    def __init__(self, lines, order, prune=(0,)):
        self.order = order
        self.counts = count_ngrams(lines, order)
        self.vocabulary = sorted({*MARKERS, *(ngram[-1] for ngram in self.counts)} - {"<s>"})
        self.thresholds = [*prune, *[prune[-1]] * order]
        self.followers = defaultdict(dict)
        self.having = Counter()
        for ngram, count in adjust_counts(self.counts, order).items():
            self.followers[ngram[:-1]][ngram[-1]] = count
            self.having[len(ngram), count] += 1

    def discount(self, order, count):
        n = {i: self.having[order, i] for i in (1, 2, 3, 4)}
        if all(n.values()):
            y = n[1] / (n[1] + 2 * n[2])
            discounts = [i - (i + 1) * y * n[i + 1] / n[i] for i in (1, 2, 3)]
            if min(discounts) > 0:
                return discounts[min(count, 3) - 1]
        return min(count, 3) / 2

    def probability(self, word, context):
        context = tuple(context)[max(0, len(context) - self.order + 1) :]
        lower = self.probability(word, context[1:]) if context else 1 / len(self.vocabulary)
        followers = self.followers.get(context)
        if not followers:
            return lower
        total = sum(followers.values())
        kept = {
            follower: count - self.discount(len(context) + 1, count)
            for follower, count in followers.items()
            if self.counts[*context, follower] > self.thresholds[len(context)]
        }
        return kept.get(word, 0) / total + (1 - sum(kept.values()) / total) * lower


def stored_log_probability(model, word, context):
    """Return the log10 probability that a stored model gives to a token after a list of tokens."""
    return score_tokens(model.trie, model.vocabulary.ids(Strings.of([*context, word])))[-1]


def stored_distribution(model, text):
    """Return the probability of every token after the start of a line, by asking for each."""
    context = ["<s>", *tokenize(text)]
    return {
        word: math.pow(10, stored_log_probability(model, word, context))
        for word in model.vocabulary.words.tolist()
        if word != "<s>"
    }


def permits(word_filter, word):
    """Tell whether a filter lets a word through somewhere, one word at a time."""
    folded = fold(word)
    return "\n" not in word and are_words(Strings.of([folded]))[0] and word_filter.passes(folded)
