from collections import Counter

import numpy as np
import pytest
import reference
from hypothesis import given
from hypothesis import strategies as st

from nextword.corpus.blocks import Block
from nextword.counting import partitions, rows
from nextword.counting.counts import count_ngrams
from nextword.counting.holdout import split_block
from nextword.counting.shards import tokenize_block
from nextword.counting.sorting import sort_rows
from nextword.counting.vocabulary import VocabularyLimits, build_vocabulary
from nextword.execution.workspace import Workspace
from nextword.model.tables import parents


def shards_of(lines, pieces=3):
    blocks = ("".join(f"{line}\n" for line in lines[i::pieces]) for i in range(pieces))
    return [tokenize_block(block.encode()) for block in blocks if block]


def assert_counts_agree(lines, thresholds):
    shards, order = shards_of(lines), len(thresholds)
    with Workspace() as workspace:
        vocabulary = build_vocabulary(shards, VocabularyLimits(), workspace)
        levels = count_ngrams(shards, vocabulary, thresholds, workspace).levels
    counts = reference.count_ngrams(lines, order)
    adjusted = reference.adjust_counts(counts, order)
    words, contexts = vocabulary.words.tolist(), [()] * vocabulary.words.size
    for length, level in enumerate(levels, 1):
        ngrams = [(*c, words[word]) for c, word in zip(contexts, level.words, strict=True)]
        found = zip(ngrams, level.counts, level.adjusted, strict=True)
        own = {ngram: count for ngram, count in counts.items() if len(ngram) == length}
        assert {ngram: (plain, other) for ngram, plain, other in found if plain} == {
            ngram: (count, adjusted[ngram])
            for ngram, count in own.items()
            if count > thresholds[length - 1]
        }
        having = Counter(own.values())
        assert level.counts_of_counts[0, 1:5].tolist() == [having[i] for i in range(1, 5)]
        contexts = [ngrams[parent] for parent in parents(level.starts)]


@given(reference.corpora, reference.prunings)
def test_counts_agree_with_a_counter(lines, thresholds):
    assert_counts_agree(lines, tuple(thresholds))


@pytest.mark.parametrize("word_bits", [12, 21, 32])
def test_counts_agree_over_many_partitions_and_with_wide_ids(monkeypatch, word_bits):
    monkeypatch.setattr(partitions, "_PARTITION_ROWS", 100)
    monkeypatch.setattr(rows, "width_for", lambda _: word_bits)
    assert_counts_agree(reference.zipf_lines(1500, 800), (0, 0, 0, 1, 1, 1))


def test_a_frequent_word_is_spread_over_partitions(monkeypatch):
    monkeypatch.setattr(partitions, "_PARTITION_ROWS", 500)
    shards = shards_of([" ".join(f"the w{i}x" for i in range(5000))], pieces=1)
    with Workspace() as workspace:
        vocabulary = build_vocabulary(shards, VocabularyLimits(keep_secrets=True), workspace)
        layout = rows.RowLayout.fitting(3, vocabulary.words.size)
        arguments = (shards, vocabulary, layout, workspace)
        assert max(partitions.map_partitions(lambda part: part.rows.size, *arguments)) < 2000


@given(reference.corpora, reference.prunings, st.integers(1, 9))
def test_counts_agree_with_rows_merged_and_shards_cut(monkeypatch, lines, thresholds, tokens):
    monkeypatch.setattr(partitions, "_MOST_UNMERGED_ROWS", 0)
    monkeypatch.setattr(rows, "_STRETCH_TOKENS", tokens)
    assert_counts_agree(lines, tuple(thresholds))


@given(st.integers(2, 6), st.sampled_from([3, 19, 32]), st.integers(1, 300), st.integers(0, 99))
def test_rows_sort_as_their_words_do(order, word_bits, count, seed):
    layout = rows.RowLayout.fitting(order, 2**word_bits)
    choices = np.array([0, 1, 2**word_bits - 2, 2**word_bits - 1], np.uint64)
    words = np.random.default_rng(seed).choice(choices, (count, order))
    packed = np.zeros((count, layout.columns[-1] + 1), np.uint64)
    for field in range(order):
        packed[:, layout.columns[field]] |= words[:, field] << np.uint64(layout.shifts[field])
    assert words[sort_rows(packed, layout)].tolist() == sorted(words.tolist())


@pytest.mark.parametrize(
    ("limits", "kept"),
    [
        (VocabularyLimits(min_count=2), ["b", "c", "d"]),
        (VocabularyLimits(size=2), ["b", "d"]),
        (VocabularyLimits(coverage=0.5), ["d"]),
        (VocabularyLimits(coverage=0.85), ["b", "c", "d"]),
    ],
)
def test_vocabulary_limits(limits, kept):
    with Workspace() as workspace:
        vocabulary = build_vocabulary(shards_of(["d d D d d c b", "C b a"]), limits, workspace)
    assert [word for word in vocabulary.words.tolist() if word.isalpha()] == kept
    assert vocabulary.counts.sum() == 12


def test_no_held_out_line_is_a_copy_of_a_training_line():
    lines = reference.zipf_lines(4000, 500)
    block = "".join(f"{line}\n{line.upper()}!\n" for line in lines).encode()
    kept, held_out = (
        side.text.decode().splitlines() for side in split_block(Block(block), 0.2, seed=1)
    )
    assert len(kept) + len(held_out) == 8000
    assert 0.15 < len(set(held_out)) / len({*kept, *held_out}) < 0.25
    assert not {line.lower().strip("!") for line in held_out} & set(kept)
