"""Files of each format version, made by its own release from `spellings.txt` three times over."""

import shutil
from pathlib import Path

import pytest

import nextword
from nextword.formats.arpa_export import export_arpa

FIXTURES = Path(__file__).parent / "fixtures"
FIRSTS = {
    "auf der Straß": "Straße",
    "Straße ": "heute",
    "nach İz": "İzmir",
    "nach iz": "İzmir",
    "İzmir ": "morgen",
    "Ο δρόμος": "δρόμος",
    "δρόμος ": "είναι",
    "col·legi ": "cada",
    "من می\u200cخ": "می\u200cخواهم",
    "می\u200cخواهم ": "بروم",
    "meet at 3 ": "p.m.",
    "at 3 p.m. ": "today",
}
SINCE_VERSION_2 = {"in Maß": "Maßen", "al co": "col·legi", "the mgmt. ": "of"}


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("kind", ["nextword", "counts"])
def test_models_and_counts(tmp_path, version, kind):
    path = FIXTURES / f"spellings-v{version}.{kind}"
    if kind == "counts":
        path = nextword.train(path, tmp_path / "m.nextword", ranker=False).model.file.name
    predictor = nextword.load(path, typos=False)
    firsts = FIRSTS | (SINCE_VERSION_2 if version > 1 else {})
    assert {text: predictor.suggest(text)[0].word for text in firsts} == firsts
    assert nextword.take("al col·l", predictor.suggest("al col·l")[0])[0] == "al col·legi "
    assert nextword.take("at 3 p.", predictor.suggest("at 3 p.")[0])[0] == "at 3 p.m. "
    export_arpa(predictor.model, tmp_path / "m.arpa")
    assert {"straße", "δρόμος", "izmir"} <= {*(tmp_path / "m.arpa").read_text("utf-8").split()}


def test_a_slip_is_corrected_to_a_case_folded_word():
    predictor = nextword.load(FIXTURES / "spellings-v1.nextword")
    assert predictor.suggest("auf der Straßr")[0].word == "Straße"


def test_a_word_of_a_version_1_model_is_blocked_by_its_spelling():
    predictor = nextword.load(FIXTURES / "spellings-v1.nextword", block=["Straße"])
    assert "Straße" not in [word for word, *_ in predictor.suggest("auf der ")]


@pytest.mark.parametrize("version", [1, 2])
def test_dictionaries(everyday, tmp_path, version):
    path = shutil.copy(FIXTURES / f"spellings-v{version}.db", tmp_path)
    with everyday.session(path) as session:
        assert session.suggest("auf der Str")[0].word == "Straße"
        assert session.suggest("Ο δρόμος ε")[0].word == "είναι"
        assert '"der straße heute"' in session.export()
        assert session.forget("Straße")
        assert "stra" not in session.export().lower()
