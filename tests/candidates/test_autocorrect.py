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


@pytest.mark.parametrize(
    "text",
    ["Venmo", "pay by zelle", "thanks bruh", "it is sooo", "we are goin", "the colour", "oh fuckk"],
)
def test_brands_slang_and_words_that_the_model_lacks_are_left_alone(everyday, text):
    assert everyday.correct(text) is None


@pytest.mark.parametrize(
    ("text", "meant"), [("i dont", "don't"), ("thanks alot", "a lot"), ("on wensday", "Wednesday")]
)
def test_each_kind_of_slip_is_mended(everyday, text, meant):
    assert everyday.correct(text).word == meant


def test_a_slip_for_the_users_word_is_mended_and_their_abbreviation_is_not(everyday):
    with everyday.session(replacements={"adress": "12 High Street"}) as session:
        session.add("Siobhan")
        assert session.correct("call siobahn ").word == "Siobhan"
        assert everyday.correct("my adress").word == "address"
        assert session.correct("my adress") is None


def test_another_form_of_a_word_is_left_alone_where_no_lexicon_lists_it(trained):
    predictor = trained(["se on vaarallinen paikka"] * 30, lang="fi")
    assert predictor.correct("se on vaarallisen") is None
    assert predictor.correct("se on vaaralinen").word == "vaarallinen"
