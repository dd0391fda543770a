import pytest

import nextword


@pytest.mark.parametrize("ending", ["", " ", ".", "!) ", ",\n"])
def test_a_slip_is_replaced_whatever_follows_it(everyday, ending):
    word, probability, start = everyday.correct("I went to teh" + ending)
    assert (word, start) == ("the", 10)
    assert 0.5 < probability <= 1


def test_a_correction_takes_the_typed_capital(everyday):
    assert everyday.correct("Fine. Becuase").word == "Because"


@pytest.mark.parametrize(
    "text", ["", " ", "...", "fill in the form", "I met Becuase", "see a.com/teh", "#teh", "a 100"]
)
def test_right_words_names_and_addresses_are_left_alone(everyday, text):
    assert everyday.correct(text) is None


def test_the_users_words_and_blocks_are_respected(everyday):
    with everyday.session() as session:
        session.add("teh")
        session.block("because")
        assert session.correct("I went to teh") is session.correct("it is late becuase") is None


def test_nothing_is_corrected_without_typos(everyday_path):
    assert nextword.load(everyday_path, typos=False).correct("I went to teh") is None
