"""What a newcomer meets first. Other tests use a fixed model, so only these follow the starter."""

import sys

import pytest

import nextword


@pytest.fixture(scope="module")
def starter():
    return nextword.load()


def test_it_is_small_and_has_a_deep_model(starter):
    assert starter.model.file.size <= 20_000_000
    assert "deep" in starter.model.settings


@pytest.mark.parametrize(
    ("text", "word"),
    [("Dear Sir or ", "Madam"), ("Dear Mr. ", "Smith"), ("Sorry, I'm running ", "late")],
)
def test_it_knows_everyday_messages(starter, text, word):
    assert starter.suggest(text)[0].word == word


@pytest.mark.parametrize(
    "word", ["Gmail", "TikTok", "FaceTime", "Priya", "Kyiv", "neighbour", "paracetamol", "GitHub"]
)
def test_it_knows_today_s_words_in_their_own_case(starter, word):
    assert word in [found.word for found in starter.suggest(f"my {word[:-1].lower()}")]


def test_on_it_a_small_text_is_learned_without_pytorch(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    parts = ["valve", "gasket", "flange", "rotor", "nozzle", "bearing", "spindle"]
    lines = [
        f"Unit {n}: please retorque the {parts[n % 7]} and log it {n % 5 * 'so '}"
        for n in range(400)
    ]
    mine = nextword.train(iter(lines), base="starter")
    assert mine.model.settings["deep"]["adapted"]
    assert mine.suggest("Unit 9: please ")[0].word == "retorque"
    assert mine.suggest("Sorry for the inconv")[0].word == "inconvenience"
