import math
from collections import Counter, defaultdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reference import (
    KneserNey,
    contexts,
    corpora,
    count_ngrams,
    prunings,
    stored_distribution,
    zipf_lines,
)

import nextword
from nextword.corpus import open_corpus
from nextword.counting.ingest import ingest
from nextword.execution.workspace import Workspace
from nextword.text.tokenizer import MARKERS, tokenize
from nextword.training.counted import count_text
from nextword.training.options import Options
from nextword.training.smoothing.interpolation import BUCKETS
from nextword.training.smoothing.interpolation_weights import cross_validated_weights
from nextword.training.smoothing.methods import METHODS
from nextword.training.vocabulary import choose_vocabulary

NORMALISED = ["kneser-ney", "katz", "interpolation"]
cases = given(lines=corpora, text=contexts, order=st.integers(1, 5), prune=prunings)
few = settings(max_examples=30)


class Plain:
    """Counts by context, and the recursion of each textbook method over them."""

    def __init__(self, lines, order, prune=(0,)):
        self.order, counts = order, count_ngrams(lines, order)
        self.words = sorted({*MARKERS, *(ngram[-1] for ngram in counts)} - {"<s>"})
        thresholds = [*prune, *[prune[-1]] * order]
        self.totals, self.kept, self.having = Counter(), defaultdict(dict), Counter()
        for ngram, count in counts.items():
            self.totals[ngram[:-1]] += count
            self.having[len(ngram), count] += 1
            if count > thresholds[len(ngram) - 1]:
                self.kept[ngram[:-1]][ngram[-1]] = count

    def matches(self, tokens):
        """Return the contexts that end `tokens` and have a follower, shortest first."""
        endings = (tokens[len(tokens) - n :] for n in range(min(self.order, len(tokens) + 1)))
        return [ending for ending in map(tuple, endings) if self.kept.get(ending)]

    def stupid_backoff(self, tokens, alpha):
        scores = dict.fromkeys(self.words, 0.0)
        for context in self.matches(tokens):
            seen = {w: count / self.totals[context] for w, count in self.kept[context].items()}
            scores = {w: alpha * score for w, score in scores.items()} | seen
        return scores

    def interpolation(self, tokens, weight_of):
        mixed = dict.fromkeys(self.words, 1 / len(self.words))
        for context in self.matches(tokens):
            kept, total = self.kept[context], self.totals[context]
            share = weight_of(len(context), total) / total
            rest = 1 - share * sum(kept.values())
            mixed = {w: share * kept.get(w, 0) + rest * lower for w, lower in mixed.items()}
        return mixed

    def katz_count(self, order, count, cutoff):
        n = [self.having[order, i] for i in range(cutoff + 2)]
        for k in range(cutoff, 1, -1):
            if all(n[1 : k + 1]) and (large := (k + 1) * n[k + 1] / n[1]) != 1:
                d = {
                    r: ((r + 1) * n[r + 1] / (r * n[r]) - large) / (1 - large)
                    for r in range(1, k + 1)
                }
                if all(0 < ratio < 1 for ratio in d.values()):
                    return count * d.get(count, 1)
        return 0.5 if count == 1 else count

    def katz(self, tokens, cutoff=5):
        for context in self.matches(tokens):
            kept = self.kept[context]
            counts = {w: self.katz_count(len(context) + 1, c, cutoff) for w, c in kept.items()}
            total = self.totals[context] + (sum(counts.values()) == self.totals[context])
            seen = {w: count / total for w, count in counts.items()}
            freed = 1 - sum(seen.values())
            if not context:
                result = {w: seen.get(w, 0) + freed / len(self.words) for w in self.words}
            else:
                unseen = sum(p for w, p in result.items() if w not in seen)
                result = {w: freed * p / unseen for w, p in result.items()} | seen
        return result


def history(text):
    return ["<s>", *tokenize(text)]


@few
@cases
def test_katz_follows_its_definition(trained, lines, text, order, prune):
    model = trained(lines, method="katz", order=order, prune=prune, bits=32).model
    expected = Plain(lines, order, prune).katz(history(text))
    assert stored_distribution(model, text) == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("cutoff", [3, 5])
def test_katz_takes_good_turing_discounts_from_a_larger_text(trained, cutoff):
    lines = zipf_lines(1500, 600)
    model = trained(lines, method="katz", order=3, cutoff=cutoff, bits=32).model
    plain = Plain(lines, 3)
    assert plain.katz_count(2, cutoff, cutoff) < cutoff
    for text in ["", "wb", "wb wc", "unseen wb"]:
        expected = plain.katz(history(text), cutoff)
        assert stored_distribution(model, text) == pytest.approx(expected, rel=1e-3)


def test_katz_sums_to_one_after_a_word_that_every_token_has_followed(trained):
    followers = ["a", "b", "7", "http://x.org", "me@x.org", "@me", "rare", ""]
    lines = [f"a {follower}" for follower in followers + followers[:-2] + ["b b"]]
    model = trained(lines, method="katz", order=2, min_count=2, bits=32).model
    distribution = stored_distribution(model, "a")
    assert min(distribution.values()) > 0.01
    assert sum(distribution.values()) == pytest.approx(1, abs=1e-4)


@few
@cases
def test_stupid_backoff_follows_its_definition(trained, lines, text, order, prune):
    options = {"order": order, "prune": prune, "bits": 32}
    model = trained(lines, method="stupid-backoff", alpha=0.3, **options).model
    expected = Plain(lines, order, prune).stupid_backoff(history(text), 0.3)
    assert stored_distribution(model, text) == pytest.approx(expected, rel=1e-4)


@few
@cases
def test_interpolation_follows_its_definition(trained, lines, text, order, prune):
    options = {"order": order, "prune": prune, "bits": 32}
    model = trained(lines, method="interpolation", weight=0.7, **options).model
    expected = Plain(lines, order, prune).interpolation(history(text), lambda *_: 0.7)
    assert stored_distribution(model, text) == pytest.approx(expected, rel=1e-4)


@few
@cases
def test_plain_backoff_orders_by_longest_match_then_by_count(trained, lines, text, order, prune):
    model = trained(lines, method="backoff", order=order, prune=prune).model
    predictor = nextword.Predictor(model, typos=False)
    plain = Plain(lines, order, prune)
    claims = {
        word: (len(context), count)
        for context in plain.matches(history(text))
        for word, count in plain.kept[context].items()
        if word.isalpha()
    }
    offered = [suggestion.word.lower() for suggestion in predictor.predict(text, k=20)]
    assert [claims[word] for word in offered] == sorted(claims.values(), reverse=True)


def test_kneser_ney_takes_a_fixed_discount(trained):
    lines = zipf_lines(100, 30)
    reference = KneserNey(lines, 3)
    reference.discount = lambda order, count: 0.6
    stored = stored_distribution(trained(lines, order=3, discount=0.6, bits=32).model, "wb wb")
    expected = {word: reference.probability(word, ["wb", "wb"]) for word in stored}
    assert stored == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("method", NORMALISED)
@few
@cases
def test_probabilities_sum_to_one(trained, method, lines, text, order, prune):
    model = trained(lines, method=method, order=order, prune=prune, bits=32).model
    assert sum(stored_distribution(model, text).values()) == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("prune", [(0,), (0, 0, 1)])
def test_interpolation_weights_are_the_best_for_lines_left_out(trained, monkeypatch, prune):
    monkeypatch.setattr("nextword.training.smoothing.interpolation_weights._ROUNDS", 500)
    lines, order = zipf_lines(120, 25), 3
    corpus = open_corpus(iter(lines))
    with Workspace(1) as workspace:
        text, options = ingest(corpus, workspace), Options(order=order, prune=prune)
        vocabulary = choose_vocabulary(text, options, workspace)
        weights = cross_validated_weights(
            count_text(text, vocabulary, options.thresholds(0), workspace)
        )
    whole = Plain(lines, order, prune)

    def bucket(total):
        return min(total.bit_length(), BUCKETS) - 1

    events = []
    for index, line in enumerate(lines):
        rest = Plain(lines[:index] + lines[index + 1 :], order, prune)
        tokens = [*history(line), "</s>"]
        events += [
            [
                (len(c), rest.totals[c], rest.kept[c].get(word, 0), sum(rest.kept[c].values()))
                for c in rest.matches(tokens[:at])
            ]
            for at, word in enumerate(tokens)
            if at
        ]

    def likelihood(weights):
        result = 0.5 * np.log(weights * (1 - weights)).sum()  # The prior: half a vote each way.
        for event in events:
            p = 1 / len(whole.words)
            for depth, total, count, kept in event:
                share = weights[depth, bucket(total)] / total
                p = share * count + (1 - share * kept) * p
            result += math.log(p)
        return result

    best = likelihood(weights)
    used = {(depth, bucket(total)) for event in events for depth, total, *_ in event}
    assert len(used) > 8
    for cell in used:
        for towards in (0, 1):
            moved = weights.copy()
            moved[cell] += 0.15 * (towards - moved[cell])
            assert likelihood(moved) < best

    model = trained(lines, method="interpolation", order=order, prune=prune, bits=32).model
    expected = whole.interpolation(history("wb wb"), lambda d, total: weights[d, bucket(total)])
    assert stored_distribution(model, "wb wb") == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("method", METHODS)
def test_only_probabilities_have_a_perplexity_even_after_arpa(trained, tmp_path, method):
    lines = zipf_lines(60, 20)
    predictor = trained(lines, method=method)
    nextword.export_arpa(predictor.model, tmp_path / "m.arpa")
    assert ("scores" in (tmp_path / "m.arpa").read_text()) == (method not in NORMALISED)
    for one in (predictor, nextword.import_arpa(tmp_path / "m.arpa", tmp_path / "b.nextword")):
        figures = nextword.evaluate(one, iter(lines[:5]))["mean"]
        assert (figures["perplexity"] is not None) == (method in NORMALISED)
        assert sum(s.probability for s in one.predict("wb", k=99)) == pytest.approx(1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "witten-bell"}, "--method takes kneser-ney, katz"),
        ({"alpha": 0.4}, "--alpha needs --method stupid-backoff"),
        ({"method": "katz", "cutoff": 2.5}, "--cutoff takes a whole number"),
        ({"method": "interpolation", "weight": 1}, "--weight takes a number"),
        ({"discount": math.nan}, "--discount takes a number"),
    ],
)
def test_wrong_method_options_are_explained(options, message):
    with pytest.raises(nextword.NextwordError, match=message):
        Options(**options)
