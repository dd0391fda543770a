import random
from itertools import pairwise

import pytest

from nextword.candidates.neural.context import WINDOW_BYTES, context_of


@pytest.mark.parametrize(
    ("before", "text", "spaced"),
    [
        ("thanks for  ", "thanks for", True),
        ("we can’t ", "we can't", True),
        ("Hello,", "Hello,", True),
        ('"Hi"', '"Hi"', True),
        ('she said "', 'she said "', False),
        ('"', '"', False),
        ("a well-", "a well-", False),
        ("well - ", "well -", True),
        ("Dear Ann,\r\n ", "Dear Ann,\n", False),
        ("", "", False),
    ],
)
def test_the_space_before_a_word_is_left_for_the_word(before, text, spaced):
    assert context_of(before) == (text, spaced)


def test_the_window_on_a_growing_text_seldom_moves():
    words = [f"w{number}" for number in random.Random(0).choices(range(999), k=800)]
    windows = [context_of(" ".join(words[:count]) + " ").text for count in range(200, 800)]
    assert all(WINDOW_BYTES // 2 - 8 <= len(window) <= WINDOW_BYTES for window in windows)
    assert sum(not later.startswith(earlier) for earlier, later in pairwise(windows)) < 40


def test_a_long_text_without_spaces_is_cut_between_characters():
    assert set(context_of("語" * 500).text) == {"語"}
