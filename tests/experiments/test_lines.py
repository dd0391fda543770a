from collections import Counter

import numpy as np
import pytest
from reference import zipf_lines

from nextword import NextwordError
from nextword.corpus import open_corpus
from nextword.execution.workspace import Workspace
from nextword.experiments.lines import LineSet

ORIGINALS = zipf_lines(300, 50)
TEXT = [*ORIGINALS, *(line.upper() + "!" for line in ORIGINALS[:100])]


def read(text, seed=0):
    with Workspace(1) as workspace:
        return LineSet.read(open_corpus(iter(text)), seed, workspace)


def contents(lines):
    return {line.lower().replace(" ", "").rstrip("!") for line in lines.tolist()}


@pytest.mark.parametrize("words", [1, 200, 1500])
def test_a_split_has_the_words_asked_for_and_never_parts_copies(words):
    first, rest = read(TEXT).split(words)
    assert Counter(first.tolist() + rest.tolist()) == Counter(TEXT)
    assert words <= first.words == sum(len(line.split()) for line in first.tolist()) < words + 40
    assert not contents(first) & contents(rest)


def test_each_line_is_tested_in_one_fold_and_trained_on_in_the_others():
    splits = [read(TEXT).fold(index, 4) for index in range(4)]
    assert Counter(line for test, _ in splits for line in test.tolist()) == Counter(TEXT)
    for test, train in splits:
        assert len(test) + len(train) == len(TEXT)
        assert not contents(test) & contents(train)
        assert len(contents(test)) == pytest.approx(len(contents(read(TEXT))) / 4, abs=1)


def test_the_seed_decides_the_split():
    first, again, other = (read(TEXT, seed).first(300).tolist() for seed in (0, 0, 1))
    assert first == again != other


def test_a_bootstrap_sample_repeats_lines_and_is_written_whole(tmp_path):
    distinct = sorted(set(ORIGINALS))
    sample = read(distinct).resample(len(distinct), np.random.default_rng(0))
    sample.write(tmp_path / "sample.txt")
    written = (tmp_path / "sample.txt").read_text().splitlines()
    assert len(written) == len(distinct)
    assert 0.55 < len(set(written)) / len(distinct) < 0.72


def test_too_few_different_lines_are_refused():
    with pytest.raises(NextwordError, match=r"at least 20 different lines.* has 2"):
        read(["the same line", "another line"] * 50)
