import math
import os
import pickle
import sys

import pytest
from reference import permits

import nextword
from nextword.candidates.neural.model import NeuralModel
from nextword.candidates.neural.pieces import Pieces
from nextword.candidates.neural.tokens import Tokens
from nextword.candidates.neural.weights import blend_for, situation

LINES = ["see you next week", "the cat and the dog", "follow the fox for New York", "damn the cats"]


def mixture_of(predictor):
    source = predictor.source
    while not hasattr(source, "neural_words"):
        source = source.below
    return source


@pytest.fixture
def path(trained, tmp_path):
    trained(LINES * 3, lang="en")
    return tmp_path / "model.nextword"


@pytest.fixture
def predictor(path, tiny):
    return nextword.load(path, neural=tiny.folder)


def shares(suggestions):
    return {word: probability for word, probability, _ in suggestions}


def test_suggestions_are_a_weighted_sum_of_both_models(predictor):
    mixed = shares(predictor.suggest("see the fo", k=50))
    ngrams = shares(predictor.without_neural().suggest("see the fo", k=50))
    found, mass = mixture_of(predictor).neural_words(predictor.cursor("see the fo"), 50)
    weight = blend_for("en").weight(situation("see the ", "fo", mass))
    for word in ("fox", "for", "follow"):
        expected = weight * found[word].probability + (1 - weight) * ngrams[word]
        assert mixed[word] == pytest.approx(expected)
    assert list(mixed.values()) == sorted(mixed.values(), reverse=True)
    assert sum(mixed.values()) <= 1 + 1e-6


def test_without_neural_answers_as_a_plain_predictor_and_runs_no_pass(predictor, path):
    assert predictor.without_neural().suggest("see you ") == nextword.load(path).suggest("see you ")
    assert mixture_of(predictor).neural.passes == 0
    assert predictor.suggest("see you ") != nextword.load(path).suggest("see you ")


@pytest.mark.parametrize("text", ["", "see you\n", "see #fo", "see 12"])
def test_a_new_line_and_what_is_no_word_are_left_to_the_ngrams(predictor, text):
    assert predictor.suggest(text) == predictor.without_neural().suggest(text)


def test_neural_words_pass_through_the_filter(path, tiny):
    def offered(**options):
        loaded = nextword.load(path, neural=tiny.folder, **options)
        return {word.lower() for word in shares(loaded.predict("see", k=500))}

    assert {"fox", "damn"} <= offered(allow_offensive=True)
    assert offered(block=["fox", "damn"]).isdisjoint({"fox", "damn"})


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("see. Fo", "Fox"),
        ("see. fo", "Fox"),
        ("see fo", "fox"),
        ("see FO", "FOX"),
        ("in yo", "York"),
    ],
)
def test_neural_words_are_cased_like_any_other(predictor, text, word):
    assert word in shares(predictor.suggest(text, k=50))


def test_personal_words_work_together_with_the_neural_model(predictor, tmp_path):
    with predictor.session(tmp_path / "me.db") as session:
        session.learn("see the blorft\n" * 4)
        session.block("fox")
        quick = session.without_neural()
        assert session.is_slow and not quick.is_slow
        assert session.suggest("see the bl")[0].word == "blorft"
        assert quick.suggest("see the bl")[0].word == "blorft"
        mixed, plain = (shares(one.suggest("see the fo", 50)) for one in (session, quick))
    assert "fox" not in mixed
    assert mixed["for"] != pytest.approx(plain["for"])


def test_neural_mode_survives_pickling(predictor):
    for one in (predictor, predictor.without_neural()):
        assert pickle.loads(pickle.dumps(one)).suggest("see the fo") == one.suggest("see the fo")


def test_an_unknown_word_is_not_echoed(predictor):
    assert "zu" not in shares(predictor.suggest("see the zu", k=50))


@pytest.mark.parametrize(
    "text",
    [
        "1" * 5000 + " ",
        "😀" * 700 + " f",
        "half \ud83d ",
        "\0 ",
        "see " + "x" * 700,
        "Straß",
        "é İ",
    ],
)
def test_odd_text_gets_distinct_words_that_the_filter_permits(predictor, text):
    words = [suggestion.word for suggestion in predictor.suggest(text, k=10)]
    assert len({word.casefold() for word in words}) == len(words)
    assert all(permits(predictor.word_filter, word) for word in words)


def test_an_answer_does_not_depend_on_what_was_asked_before(predictor, path, tiny):
    text = "see you next week the cat fo"
    for stop in range(len(text)):
        predictor.suggest(text[:stop])
    fresh = nextword.load(path, neural=tiny.folder).suggest(text)
    assert shares(predictor.suggest(text)) == pytest.approx(shares(fresh), rel=0.02)


def test_a_phrase_scores_as_its_tokens_followed_by_the_end_of_a_word(tiny):
    tokens = Tokens(tiny.folder)
    context, expected = (0, *tokens.encode("see")), 0.0
    for spelling in (" the cat", " The cat"):
        path = tokens.encode(spelling)
        chain = math.prod(tiny.forward(context + path[:n])[t] for n, t in enumerate(path))
        endings = Pieces(tokens, len(tokens.texts)).endings
        expected += chain * tiny.forward(context + path)[endings].sum()
    score = NeuralModel(tiny.folder, {}).log_probability("see ", "the cat")
    assert score == pytest.approx(math.log10(expected), abs=0.05)


def test_rank_mixes_both_models(predictor):
    choices = ["cat", "week", "", "a long phrase " * 40]
    ranked = shares(predictor.rank("see you next", choices))
    assert sum(ranked.values()) == pytest.approx(1)
    assert next(iter(ranked)) == "week"
    assert ranked != pytest.approx(shares(predictor.without_neural().rank("see you next", choices)))


def test_the_neural_model_weighs_less_where_it_is_weak():
    def weight(before, language="en"):
        return blend_for(language).weight(situation(before))

    usual = weight("We went to the shop and ")
    assert weight("We ") < usual
    assert weight("we went to the shop lol ") < usual
    assert weight("We went to the shop and ", "sw") < usual / 2


def test_a_missing_extra_gives_the_install_command(path, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(
        nextword.NextwordError, match=r'onnxruntime.*\n.*pip install "\.\[neural\]"'
    ):
        nextword.load(path, neural=True)


@pytest.mark.skipif(not os.environ.get("CI"), reason="downloads 270 MB; set CI to run it")
def test_the_real_small_model_knows_what_ngrams_cannot():
    predictor = nextword.load(neural="SmolLM2-135M")
    assert predictor.predict("I went to the store and bought a gallon of")[0].word == "milk"
    assert predictor.suggest("Facebook was founded by Mark Zuc")[0].word == "Zuckerberg"
    assert predictor.suggest("I am sorry, but I really don")[0].word == "don't"
    text = "The cow was thirsty after a long day in the sun, so the farmer gave it some"
    assert predictor.rank(text, ["money", "water"])[0].word == "water"
    passes = mixture_of(predictor).neural.passes
    predictor.suggest(text + " wat")
    assert mixture_of(predictor).neural.passes == passes
