import math

import pytest

from nextword.prediction.continuations import continuation_tree, continue_phrase
from nextword.prediction.evidence import matched_ngram


def test_a_phrase_is_as_likely_as_its_words_together(english):
    [first] = english.suggest("thank y", 1)
    phrase = continue_phrase(english.suggest, "thank y", first, longest=3)
    assert (phrase.word, phrase.start) == ("you very much", 6)
    steps = [english.suggest(text, 1)[0] for text in ("thank y", "thank you ", "thank you very ")]
    assert phrase.probability == pytest.approx(math.prod(step.probability for step in steps))


def test_no_phrase_where_the_model_is_unsure(english):
    [first] = english.suggest("the ", 1)
    assert continue_phrase(english.suggest, "the ", first, confidence=0.8) is None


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
