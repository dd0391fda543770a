import math
import re
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reference import KneserNey, corpora, stored_distribution, zipf_lines

import nextword
from nextword.corpus import open_corpus
from nextword.counting.ingest import ingest
from nextword.execution.workspace import Workspace
from nextword.files import parse_size
from nextword.model.tables import parents
from nextword.training import entropy_pruning
from nextword.training.counted import count_text
from nextword.training.entropy_pruning import prune_below, pruning_scores
from nextword.training.estimation import estimate
from nextword.training.options import Options
from nextword.training.smoothing.methods import METHODS
from nextword.training.vocabulary import choose_vocabulary

LINES = zipf_lines(1500, 400)


@pytest.fixture(scope="module")
def workspace():
    with Workspace(2) as shared:
        yield shared


def count_lines(lines, workspace, **chosen):
    text, options = ingest(open_corpus(iter(lines)), workspace), Options(**chosen)
    vocabulary = choose_vocabulary(text, options, workspace)
    return count_text(text, vocabulary, options.thresholds(text.words), workspace)


def spell_out(levels, words):
    """Return the n-grams of each level as tuples of words."""
    ngrams = [[(word,) for word in words]]
    for contexts, level in pairwise(levels):
        pairs = zip(parents(contexts.starts), level.words, strict=True)
        ngrams.append([(*ngrams[-1][context], words[word]) for context, word in pairs])
    return ngrams


def by_ngram(ngrams, columns):
    pairs = (zip(*pair, strict=True) for pair in zip(ngrams, columns, strict=True))
    return {ngram: value for level in pairs for ngram, value in level}


@settings(max_examples=25)
@given(lines=corpora, order=st.integers(2, 4))
def test_score_is_weighted_relative_entropy_passed_down_to_what_it_needs(workspace, lines, order):
    counted = count_lines(lines, workspace, order=order)
    ngrams = spell_out(counted.levels, counted.vocabulary.words.tolist())
    scores = by_ngram(ngrams[1:], pruning_scores(counted)[1:])

    model = KneserNey(lines, order)
    for ngram, count in model.counts.items():
        model.followers[ngram[:-1]][ngram[-1]] = count
    expected = Counter()
    for ngram in sorted(scores, key=len, reverse=True):
        context, word = ngram[:-1], ngram[-1]
        counts = model.followers[context]
        total = sum(counts.values())
        backoff = sum(model.discount(len(ngram), count) for count in counts.values()) / total
        raised = backoff + (counts[word] - model.discount(len(ngram), counts[word])) / total
        lower = {w: model.probability(w, context[1:]) for w in model.vocabulary}
        before = {w: backoff * p for w, p in lower.items()}
        before[word] = model.probability(word, context)
        entropy = sum(p * math.log(p / (raised * lower[w])) for w, p in before.items())
        weight = 1 if word.isalpha() else entropy_pruning.NOT_A_WORD_WEIGHT
        weight *= entropy_pruning.SEEN_ONCE_WEIGHT if len(ngram) > 2 and counts[word] == 1 else 1
        own = total * entropy * weight * before[word] ** entropy_pruning.LIKELIHOOD_POWER
        for needed in (ngram, ngram[:-1], ngram[1:]):
            expected[needed] = max(expected[needed], expected[ngram], own)
    assert scores == pytest.approx({ngram: expected[ngram] for ngram in scores}, rel=3e-3, abs=1e-5)


@settings(max_examples=25)
@given(lines=corpora, order=st.integers(2, 5), share=st.floats(0, 1))
def test_a_pruned_ngram_gives_its_count_back_to_its_suffix(workspace, lines, order, share):
    counted = count_lines(lines, workspace, order=order)
    scores = pruning_scores(counted)
    threshold = np.quantile(np.concatenate(scores[1:]), share)
    levels = prune_below(counted, scores, threshold).levels
    words = counted.vocabulary.words.tolist()
    ngrams = spell_out(levels, words)
    adjusted = by_ngram(ngrams, [level.adjusted for level in levels])
    all_scores = by_ngram(spell_out(counted.levels, words), scores)
    assert adjusted.keys() == {ngram for ngram, score in all_scores.items() if score >= threshold}

    expected, totals = KneserNey(lines, order).counts, Counter()
    for ngram, count in expected.copy().items():
        if len(ngram) > 1 and ngram in adjusted:
            expected[ngram[1:]] -= count - 1
    for ngram, count in expected.items():
        totals[ngram[:-1]] += count
    assert adjusted == {ngram: expected[ngram] for ngram in adjusted}
    stored_totals = by_ngram(ngrams[:-1], [level.totals for level in levels[:-1]])
    stored_totals = {ngram: n for ngram, n in stored_totals.items() if ngram[-1] != "</s>"}
    assert stored_totals == {ngram: totals[ngram] for ngram in stored_totals}


@settings(max_examples=12)
@given(size=st.integers(6_000, 60_000), order=st.integers(3, 5), bits=st.sampled_from([8, 16, 32]))
def test_the_file_is_nearly_as_large_as_asked_and_never_larger(trained, size, order, bits):
    model = trained(zipf_lines(3000, 400), max_size=size, order=order, bits=bits).model
    assert 0.98 * size < model.file.size <= size


@pytest.mark.parametrize("method", METHODS)
def test_every_method_can_be_fitted_and_still_sums_to_one(trained, method):
    predictor = trained(LINES, max_size="20kB", method=method, bits=32)
    assert predictor.model.file.size <= 20_000
    assert predictor.predict("wb")
    for text in ["", "wb", "wb wb wb", "wc unseen"] * METHODS[method].normalised:
        assert sum(stored_distribution(predictor.model, text).values()) == pytest.approx(
            1, abs=1e-4
        )


def test_a_model_that_fits_loses_nothing(trained):
    whole = stored_distribution(trained(LINES).model, "wb wb")
    assert stored_distribution(trained(LINES, max_size="1MB").model, "wb wb") == whole


def test_a_word_list_spends_the_size_on_words(trained):
    model = trained(zipf_lines(3000, 10**6), order=1, max_size="20kB").model
    assert 17_000 < model.file.size <= 20_000


def test_a_rare_phrase_outweighs_a_frequent_one_that_a_shorter_context_predicts(workspace):
    lines = [*LINES, *["red hot pepper"] * 20, *["one hot day"] * 100, *["to san francisco"] * 200]
    counted = count_lines(lines, workspace, order=3)
    ngrams = spell_out(counted.levels, counted.vocabulary.words.tolist())
    scores = by_ngram(ngrams, pruning_scores(counted))
    assert scores["red", "hot", "pepper"] > 10 * scores["to", "san", "francisco"]


def test_a_spelling_after_a_word_stays_with_its_bigram(trained):
    lines = [*LINES, *["At the White House"] * 40, *["A white cat in a house"] * 60]
    assert trained(lines, max_size="10kB").predict("At the White")[0].word == "House"


def test_ngrams_seen_once_are_counted_only_where_there_is_room_and_memory():
    def thresholds(words, max_size):
        return Options(order=3, max_size=max_size).thresholds(words)

    assert thresholds(10**7, "40MB") == (0, 0, 0)
    assert thresholds(10**7, "39MB") == thresholds(10**8, "10GB") == (0, 0, 1)


def test_reserved_bytes_are_left_free(workspace):
    chosen = {"max_size": 30_000, "reserved_bytes": 8_000}
    contents = estimate(count_lines(LINES, workspace, **chosen), Options(**chosen))
    assert 21_500 < contents.open().file.size <= 22_000


@pytest.mark.parametrize("order", [1, 2, 6])
def test_a_size_that_cannot_be_met_names_one_that_can(trained, tmp_path, order):
    with pytest.raises(nextword.NextwordError, match="fits in 500 bytes") as error:
        trained(LINES, max_size=500, order=order)
    assert not list(tmp_path.iterdir())
    enough = re.search(r"takes ([\d,]+)", str(error.value))[1].replace(",", "")
    assert trained(LINES, max_size=enough, order=order).model.file.size <= int(enough)


def test_sizes_are_read_in_decimal_and_binary_units():
    sizes = ["5MB", "5 mb", "5m", "4.1MB", ".5kB", "2KiB", "1GB", "700", "700B", 700]
    expected = [5 * 10**6] * 3 + [4_100_000, 500, 2048, 10**9, 700, 700, 700]
    assert [parse_size(size, "--max-size") for size in sizes] == expected


@pytest.mark.parametrize("size", ["", "MB", "-5MB", "0", "5 parsecs", True, math.inf])
def test_what_is_not_a_size_is_refused(size):
    with pytest.raises(nextword.NextwordError, match="--max-size takes a size"):
        Options(max_size=size)
