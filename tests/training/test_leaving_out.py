import numpy as np
import pytest
import reference
from hypothesis import given
from hypothesis import strategies as st

from nextword.corpus import Reading, open_corpus
from nextword.counting.ingest import ingest
from nextword.execution.workspace import Workspace
from nextword.training.counted import count_text
from nextword.training.options import Options
from nextword.training.ranker.aside import split_lines
from nextword.training.ranker.leaving_out import leave_out
from nextword.training.vocabulary import choose_vocabulary


def subtracted_and_recounted(lines, thresholds, seed):
    with Workspace(1) as workspace:
        text = ingest(open_corpus(iter(lines), Reading(lang="en")), workspace)
        vocabulary = choose_vocabulary(text, Options(), workspace)
        _, aside, rest, renumbered = split_lines(text, vocabulary, 0.3, seed, workspace)
        counted = count_text(text, vocabulary, thresholds, workspace)
        leave_out(counted, aside)
        return counted, count_text(rest, renumbered, thresholds, workspace)


def assert_equal(subtracted, recounted, columns):
    for ours, theirs in zip(subtracted.levels, recounted.levels, strict=True):
        for column in columns:
            assert getattr(ours, column).tolist() == getattr(theirs, column).tolist(), column
    assert all(map(np.array_equal, subtracted.suffixes, recounted.suffixes))


@given(st.integers(0, 999), st.integers(2, 5), st.integers(1, 5))
def test_it_equals_a_new_count(seed, order, unpruned_orders):
    thresholds = tuple(int(depth >= unpruned_orders) for depth in range(order))
    both = subtracted_and_recounted(reference.zipf_lines(60, 8, seed), thresholds, seed)
    assert_equal(*both, ["words", "counts", "adjusted", "totals", "starts"])


@pytest.mark.parametrize("thresholds", [(0, 0, 1, 1), (0, 2, 3, 5)])
def test_levels_of_many_slices_keep_the_right_ngrams_and_room_to_back_off(thresholds):
    subtracted, recounted = subtracted_and_recounted(reference.zipf_lines(6000, 300), thresholds, 1)
    assert len(recounted.levels[1].words) > 1024
    assert_equal(subtracted, recounted, ["words", "counts", "starts"])
    for contexts, level in zip(subtracted.levels, subtracted.levels[1:], strict=False):
        kept = np.diff(np.append(0, np.cumsum(level.adjusted))[contexts.starts])
        assert level.adjusted.min() > 0 and (kept <= contexts.totals).all()
