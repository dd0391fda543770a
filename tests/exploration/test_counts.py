"""The report's counts against plain Counters."""

import itertools
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reference import count_ngrams, word_ngrams, zipf_lines

import nextword
from nextword.counting import partitions
from nextword.exploration import ngrams
from nextword.exploration.frequencies import Spectrum
from nextword.text.tokenizer import tokenize

ARRAYS = ("words", "probabilities", "maxima", "contexts", "starts", "backoffs")
TOKENS = ["he", "He", "was", "cat", "don't", "мир", ".", ",", "42", "www.a.com", ""]
lines = st.lists(st.lists(st.sampled_from(TOKENS), max_size=9).map(" ".join), max_size=12)
corpora = st.lists(lines.map(lambda own: [*own, "he was"]), min_size=1, max_size=3)


def table_of(report, order):
    return report.tables["words" if order == 1 else f"{order}grams"]


def ranked(counts):
    return sorted(counts.items(), key=lambda item: (-item[1], item[0].split()))


def assert_figures_agree(report, sources):
    views = [*report.figures["sources"], report.figures["all"]]
    for order in range(1, 6):
        counts = [word_ngrams(own, order) for own in sources]
        shared = len(set.intersection(*map(set, counts)))
        for view, own in zip(views, [*counts, sum(counts, Counter())], strict=True):
            found = view["ngrams"][order - 1]
            assert (found["total"], found["distinct"]) == (own.total(), len(own))
            assert found["seen_once"] == list(own.values()).count(1)
            assert found["in_every_source"] == shared
            best = ranked(own)
            repeated = [(e["text"], e["count"]) for e in found["top"] if e["count"] > 1]
            assert repeated == [item for item in best[:20] if item[1] > 1]
            curve = found["rank_frequency"]
            assert curve["counts"] == [best[rank - 1][1] for rank in curve["ranks"]]


@settings(max_examples=25)
@given(sources=corpora)
def test_small_corpora_agree_with_counters(explored, sources):
    report = explored(dict(zip("abc", sources, strict=False)), lang="mixed")
    assert_figures_agree(report, sources)
    for order in range(1, 6):
        table = table_of(report, order)
        expected = ranked(word_ngrams(list(itertools.chain(*sources)), order))
        assert list(zip(table["text"], table["count"], strict=True)) == expected
        for name, own in zip("abc", sources if len(sources) > 1 else [], strict=False):
            counts = word_ngrams(own, order)
            assert table[f"count in {name}"] == [counts[text] for text in table["text"]]


def test_partitions_blocks_and_trimming_change_no_count(explored, monkeypatch):
    sources = {name: zipf_lines(700, 40, seed) for seed, name in enumerate("abc")}
    monkeypatch.setattr(partitions, "_PARTITION_ROWS", 400)
    monkeypatch.setattr(ngrams, "_SPARE_ROWS", 0)
    monkeypatch.setattr(ngrams, "TOP_OF_EACH_PART", 20)
    monkeypatch.setattr(
        "nextword.exploration.survey.joined_blocks",
        lambda corpus: (block for source in corpus.sources for block in source.blocks()),
    )
    monkeypatch.setattr("nextword.corpus.source.BLOCK_SIZE", 5000)
    report = explored(sources, table_rows=50, lang="mixed")

    assert_figures_agree(report, list(sources.values()))
    everything = list(itertools.chain(*sources.values()))
    table = report.tables["3grams"]
    assert (
        list(zip(table["text"], table["count"], strict=True))
        == ranked(word_ngrams(everything, 3))[:50]
    )
    words = tokenize(" ".join(everything))
    growth = report.figures["all"]["growth"]
    assert growth["distinct"] == [len(set(words[:read])) for read in growth["words"]]
    assert growth["words"][-1] == len(words)
    assert report.figures["all"]["duplicates"]["lines"] == len(everything) - len(set(everything))


@given(counts=st.lists(st.integers(1, 30), min_size=1, max_size=40), percent=st.integers(1, 100))
def test_a_spectrum_agrees_with_a_sorted_list(counts, percent):
    spectrum, covered = Spectrum(Counter(counts)), np.cumsum(sorted(counts, reverse=True))
    assert spectrum.needed_for(percent) == 1 + np.argmax(100 * covered >= percent * sum(counts))
    ranks = np.arange(1, len(counts) + 1)
    assert spectrum.coverage(ranks) == pytest.approx(covered / sum(counts))


def test_sizes_of_lines(explored):
    lines = ["Mr. Bell came at 5.12 p.m. today. He left! ", "", "   ", "Déjà vu", "?", "a b c d"]
    source = explored({"text": lines}).figures["sources"][0]
    assert (source["lines"], source["empty_lines"], source["sentences"]) == (6, 2, 5)
    assert (source["words"], source["numbers"], source["distinct_words"]) == (15, 1, 14)
    assert source["characters"] == sum(map(len, lines))
    names = ["minimum", "lower_quartile", "median", "upper_quartile", "maximum"]
    for unit, lengths in [("words", [9, 0, 0, 2, 0, 4]), ("characters", list(map(len, lines)))]:
        found = source[f"{unit}_per_line"]
        assert [found[name] for name in names] == list(np.quantile(lengths, np.arange(5) / 4))
        assert found["mean"] == pytest.approx(np.mean(lengths))
        histogram = found["histogram"]
        bins = np.bincount(np.array(lengths) // histogram["bin_width"], minlength=40)
        assert histogram["lines"] == bins.tolist()


@pytest.mark.parametrize(("order", "prune"), [(5, "0"), (5, "0,0,1"), (3, "0,2"), (1, "0")])
def test_advice_foretells_the_model(explored, tmp_path, order, prune):
    lines = [f"{line}, 7." for line in zipf_lines(6000, 9000)]
    models = explored({"text": lines}, lang="mixed").figures["advice"]["models"]
    (advised,) = (model for model in models if (model["order"], model["prune"]) == (order, prune))

    thresholds = [*map(int, prune.split(",")), *[int(prune[-1])] * 5]
    counts = count_ngrams(lines, order)
    kept = sum(count > thresholds[len(ngram) - 1] for ngram, count in counts.items())
    assert advised["ngrams"] == kept + 5  # The markers that the text does not use.

    file = nextword.train(iter(lines), tmp_path / "m.nextword", order=order, prune=prune).model.file
    names = [f"{n}.{array}" for n in range(1, order + 1) for array in ARRAYS]
    names += [f"vocabulary.{array}" for array in ("words", "shapes")]
    size = sum(stop - first for first, stop in map(file.span, names))
    assert advised["megabytes"] == pytest.approx(size / 1e6, rel=0.01)
