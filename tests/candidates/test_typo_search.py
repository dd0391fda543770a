import functools
import itertools
import unicodedata

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nextword.candidates.typos.error_model import OMITTED_MARK, STRETCH, Edits, ErrorModel
from nextword.candidates.typos.letters import letter_tree, letters_of
from nextword.candidates.typos.search import Limits, find_readings
from nextword.candidates.typos.segmentation import segmentations
from nextword.text.strings import Strings
from nextword.text.tokenizer import MARKERS

EDITS = Edits(0.05, 0.11, 0.07, 0.13, 0.17, 0.19, first_letter=0.5)
RULES = [
    ("ab", "e", 0.3),
    ("e", "bb", 0.23),
    ("^a", "^я", 0.29),
    ("b$", "$", 0.31),
    ("я", "b", 0.2),
]
ERRORS = ErrorModel.of(EDITS, RULES)
spellings = st.text("abeé'я", min_size=1, max_size=5)


def tree_of(vocabulary):
    listed = [*MARKERS, *sorted(vocabulary)]
    sums = np.cumsum([0.0] + [(word in vocabulary) / len(vocabulary) for word in listed])
    return listed, letter_tree(Strings.of(listed), sums)


def plain_likelihood(typed, word):
    """P(typed | word), by trying every way to cut the two."""
    typed, word = typed + "$", word + "$"

    @functools.cache
    def rest(i, j):
        if i == len(typed) or j == len(word):
            return float(i == len(typed) and j == len(word))
        own, meant, scale = typed[i], word[j], EDITS.first_letter if j == 0 else 1
        ways = [(float(own == meant), 1, 1)]
        if i and own == typed[i - 1]:
            is_stretched = own * 3 in typed[max(i - 2, 0) : i + 2]
            ways.append((scale * (STRETCH if is_stretched else EDITS.doubling), 1, 0))
        elif own != "$":
            ways.append((scale * EDITS.insertion, 1, 0))
        if "$" not in (own, meant):
            lacks_mark = own == unicodedata.normalize("NFD", meant)[0]
            ways.append((OMITTED_MARK if lacks_mark else scale * EDITS.substitution, 1, 1))
            if own != typed[i + 1] and word[j : j + 2] == typed[i + 1] + own:
                ways.append((scale * EDITS.transposition, 2, 2))
        if meant != "$":
            rate = EDITS.undoubling if word[:j].endswith(meant) else EDITS.deletion
            ways.append((OMITTED_MARK if meant == "'" else scale * rate, 0, 1))
        for a, b, probability in RULES:
            if a[0] == "^" and i == j == 0:
                a, b, probability = a[1:], b[1:], probability / scale
            if word.startswith(a, j) and typed.startswith(b, i):
                ways.append((scale * probability, len(b), len(a)))
        return max(p * rest(i + di, j + dj) for p, di, dj in ways)

    return rest(0, 0)


@settings(max_examples=200)
@given(st.sets(spellings, min_size=1, max_size=12), spellings)
def test_a_wide_beam_agrees_with_a_scan_of_the_vocabulary(vocabulary, typed):
    listed, tree = tree_of(vocabulary)
    readings = find_readings(tree, ERRORS, letters_of(typed + "\n"), Limits(0.0, 0.0, 0.0, 999, 0))
    found = {listed[first]: likelihood for first, _, likelihood, *_ in readings.tolist()}
    assert found == pytest.approx({word: plain_likelihood(typed, word) for word in vocabulary})


@given(st.sets(spellings, min_size=1, max_size=25), spellings, st.integers(1, 4))
def test_a_narrow_beam_keeps_to_its_limits(vocabulary, typed, width):
    listed, tree = tree_of(vocabulary)
    limits = Limits(1e-5, 1e-3, 1e-4, width, 2)
    readings = find_readings(tree, ERRORS, letters_of(typed + "\n"), limits)
    whole = readings[readings["is_word"]]
    assert len(whole) <= width
    assert len(readings) - len(whole) <= 2
    for first, _, likelihood, *_ in whole.tolist():
        assert 1e-3 <= likelihood <= plain_likelihood(typed, listed[first]) * 1.001


@given(st.sets(st.text("ab", min_size=1, max_size=3), min_size=1), st.text("ab", max_size=7))
def test_every_way_to_cut_letters_into_words_is_found(vocabulary, typed):
    listed, tree = tree_of(vocabulary)
    rows = segmentations(tree, letters_of(typed), 99).tolist()
    phrases = (x for n in (2, 3) for x in itertools.product(vocabulary, repeat=n))
    assert {tuple(listed[word] for word in row if word) for row in rows} == {
        phrase for phrase in phrases if "".join(phrase) == typed
    }
