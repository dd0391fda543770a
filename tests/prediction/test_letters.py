from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import nextword


@pytest.mark.parametrize("text", ["", "I want to ", "I want to g", "in the mor", "we are a", "Th"])
def test_letters_agree_with_the_sum_over_all_words(everyday_path, text):
    predictor, expected = nextword.load(everyday_path, typos=False), Counter()
    for word, probability, start in predictor.suggest(text, 10**6):
        expected[word[len(text) - start :][:1].lower()] += probability
    found = predictor.letters(text)
    endings = sum(share for key, share in found.items() if not key.isalpha() and key != "'")
    assert endings == pytest.approx(expected.pop("", 0), abs=0.05)
    for letter, share in expected.most_common(10):
        assert found[letter] == pytest.approx(share, rel=0.06, abs=0.005)


@given(st.text(max_size=12) | st.text("aé1 .'#\n", max_size=6))
def test_letters_sum_to_one_and_anything_can_be_typed(everyday, text):
    found = everyday.letters(text)
    assert sum(found.values()) == pytest.approx(1)
    assert all(len(key) == 1 for key in found)
    assert all(found[key] > 0 for key in "abcdefghijklmnopqrstuvwxyz0123456789 .,'")


@pytest.mark.parametrize(
    ("text", "key"), [("good mornin", "g"), ("thank you", " "), ("yes,", " "), ("zorblifyin", "g")]
)
def test_the_obvious_character_comes_first(everyday, text, key):
    assert next(iter(everyday.letters(text))) == key


def test_other_scripts_and_the_users_own_words(trained):
    with trained(["добрый вечер"] * 3).session() as session:
        assert next(iter(session.letters("добрый ве"))) == "ч"
        session.add("Zorvik")
        assert session.letters("Zorv")["i"] > 0.9
