import math

import pytest

from nextword.prediction.evidence import matched_ngram
from nextword.prediction.phrases import continuation_tree


@pytest.fixture
def english(trained):
    lines = ["thank you very much.", "the cat sat on the mat", "the cat sat", "the car is red"]
    return trained([*lines, "Hello there"] * 5 + ["the cake"])


def test_a_phrase_is_as_likely_as_its_words_together(english):
    [phrase] = english.phrases("thank y", 1)
    assert (phrase.word, phrase.start) == ("you very much", 6)
    steps = [english.suggest(text, 1)[0] for text in ("thank y", "thank you ", "thank you very ")]
    assert phrase.probability == pytest.approx(math.prod(step.probability for step in steps))


@pytest.mark.parametrize("text", ["", "I am ", "we wi", "so " * 400 + "thank yo"])
def test_phrases_are_several_words_best_first(everyday, text):
    found = everyday.phrases(text, 4)
    assert len({phrase.word for phrase in found}) == 4
    assert all(1 <= phrase.word.count(" ") < 5 for phrase in found)
    assert {phrase.start for phrase in found} == {text.rfind(" ") + 1}
    assert found == sorted(found, key=lambda phrase: -phrase.probability)


def test_phrases_keep_to_the_filter_and_leave_passed_words_alone(english):
    with english.session(skip_passed=True) as session:
        session.block("very")
        assert "very" not in " ".join(phrase.word for phrase in session.phrases("thank y", 9))
        assert session.suggest("thank yo")[0].word == "you"


def test_the_tree_follows_each_suggestion(english):
    tree = continuation_tree(english.suggest, "the ca", english.suggest("the ca", 2), [2, 1])
    assert [len(root.branches) for root in tree] == [2, 2]
    paths = [(r.word, r.branches[0].word, r.branches[0].branches[0].word) for r in tree]
    assert paths == [("cat", "sat", "on"), ("car", "is", "red")]


@pytest.mark.parametrize(
    ("text", "word", "ngram"),
    [
        ("the ca", "cat", ["<s>", "the", "cat"]),
        ("him cat sat ", "on", ["cat", "sat", "on"]),
        ("the cat ", "Hello", ["Hello"]),
        ("the ", "blorft", []),
    ],
)
def test_the_matched_ngram_is_the_longest_stored(english, text, word, ngram):
    assert matched_ngram(english, text, word) == ngram
