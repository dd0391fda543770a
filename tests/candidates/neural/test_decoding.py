"""Whole words, from a scripted model whose probabilities can be multiplied by hand."""

import numpy as np
import pytest

from nextword.candidates.neural.decoding import decode
from nextword.candidates.neural.lexicon import TokenLexicon
from nextword.candidates.neural.pieces import Pieces
from nextword.candidates.neural.tokens import Tokens

SCRIPT = {
    "": {",": 0.19, " don": 0.3, " the": 0.2, " The": 0.1, " cat": 0.15, " fox": 0.04, " zu": 0.01}
    | {"dog": 0.01},
    " don": {"'t": 0.9, " the": 0.1},
    " zu": {"cch": 1.0},
    " zucch": {"ini": 1.0},
}
ENDS = {".": 1.0}
LEXICON = {"the": 900, "cat": 500, "dog": 500, "fox": 100, "don": 1, "don't": 99}


@pytest.fixture
def words(tiny):
    tokens = Tokens(tiny.folder)
    pieces = Pieces(tokens, len(tokens.texts))

    def answer(path):
        following = np.zeros(len(tokens.texts), np.float32)
        for text, share in SCRIPT.get("".join(tokens.texts[t] for t in path), ENDS).items():
            following[tokens.texts.index(text)] = share
        return following

    def ask(paths):
        words.asked += filter(None, paths)
        return [answer(path) for path in paths]

    def words(typed="", spaced=True, lexicon=LEXICON):
        words.asked = []
        found = decode(ask, pieces, TokenLexicon(tokens, lexicon), spaced, typed, 30).found
        return dict(found.values())

    return words


def test_words_are_whole_merged_across_case_and_scaled_without_punctuation(words):
    expected = {"the": 0.3, "don't": 0.27, "cat": 0.15, "fox": 0.04, "don": 0.03}
    assert words() == pytest.approx({word: share / 0.8 for word, share in expected.items()})


def test_a_plain_completion_asks_nothing_more_of_the_model(words):
    assert words("ca") == pytest.approx({"cat": 1.0})
    assert not words.asked


@pytest.mark.parametrize("typed", ["z", "zu", "zuc", "zucchi"])
def test_a_word_of_several_tokens_is_completed_though_the_lexicon_lacks_it(words, typed):
    assert words(typed) == pytest.approx({"zucchini": 1.0})


@pytest.mark.parametrize("typed", ["don'", "don’", "DON'"])
def test_an_apostrophe_carries_a_word_on(words, typed):
    assert words(typed) == pytest.approx({"don't": 1.0})


def test_the_lexicon_continues_a_path_that_is_not_worth_asking_about(words):
    assert words(lexicon=LEXICON | {"fox's": 100})["fox's"] == pytest.approx(0.02 / 0.8)


def test_a_typed_capital_chooses_the_spelling(words):
    assert list(words("t")) == ["the"]
    assert list(words("T")) == ["The"]


def test_after_a_quote_only_tokens_without_a_space_count(words):
    assert words(spaced=False) == pytest.approx({"dog": 1.0})


def test_letters_that_nothing_fits_give_no_words(words):
    assert words("qq") == {}
