import random

import numpy as np
import pytest
import reference

import nextword
from nextword.training.smoothing.methods import METHODS

LINES = [line.title() + " ." * (len(line) % 2) for line in reference.zipf_lines(200, 60)]
_DRAW = random.Random(0)
ROWS = [(line, _DRAW.choice([1, 2, 7])) for line in [*LINES, "see dept. of x. It is", "..."]]
WORDS = "the 9000\nthen 40\nthere 700\nthen't 1\nThames 90\nthe-end 3\nover 80\n"


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        (tmp_path / name).write_text(content, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def train(tmp_path):
    def train(*inputs, **options):
        return nextword.train(list(inputs), tmp_path / "m.nextword", ranker=False, **options)

    return train


def table(rows):
    return "text,count\n" + "".join(f"{text},{count}\n" for text, count in rows)


def words(suggestions):
    return [suggestion.word for suggestion in suggestions]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"method": "katz", "prune": "1,2,3"},
        {"holdout": 0.2},
        {"split_sentences": True, "drop_punctuation": True},
        {"drop_duplicates": True},
        {"sample_lines": 300},
    ],
)
def test_a_row_counts_as_if_it_stood_so_many_times(tmp_path, write, train, options):
    copies = write("copies.txt", "".join(f"{text}\n" * count for text, count in ROWS))
    models = []
    for path in (copies, write("rows.csv", table(ROWS))):
        train(path, lang="en", **options)
        models.append((tmp_path / "m.nextword").read_bytes())
    assert models[0] == models[1]


@pytest.mark.parametrize("ranker", [True, False])
def test_a_count_file_keeps_counts_and_lists(tmp_path, write, train, ranker):
    inputs = [write("rows.csv", table(ROWS)), write("words.txt", WORDS)]
    nextword.count(inputs, tmp_path / "a.counts", ranker=ranker)
    train(*inputs)
    direct = (tmp_path / "m.nextword").read_bytes()
    train(tmp_path / "a.counts")
    assert (tmp_path / "m.nextword").read_bytes() == direct


@pytest.mark.parametrize("method", sorted(set(METHODS) - {"interpolation"}))
@pytest.mark.parametrize("before", ["", "over ", "unheard of "])
def test_a_word_list_completes_by_count_anywhere(write, train, method, before):
    predictor = train(write("words.txt", WORDS), method=method)
    assert words(predictor.suggest(before + "th", 4)) == ["the", "there", "Thames", "then"]


@pytest.mark.parametrize("method", ["kneser-ney", "katz", "interpolation"])
def test_a_list_beside_text_sums_to_one(write, train, method):
    text = write("text.txt", "over the hill\nthe end\n")
    predictor = train(write("words.txt", WORDS), text, method=method, bits=32)
    ngrams, ids = predictor.engine.ngrams, np.arange(len(predictor.model.vocabulary))
    for context in ("", "the ", "the-", "over the ", "there "):
        cursor = predictor.cursor(context)
        scores = [ngrams.token_scores(cursor, np.array([i], np.uint32))[0] for i in ids if i != 1]
        assert sum(10**score for score in scores) == pytest.approx(1, abs=1e-3)


def test_counts_past_32_bits_keep_their_order(write, train):
    rows = [("go home", 2**32 + 1), ("go away", 10**14), ("go on", 900), ("go back", 3)]
    predictor = train(write("rows.csv", table(rows)), bits=32)
    assert words(predictor.suggest("go ", 4)) == ["away", "home", "on", "back"]


def test_a_count_vouches_for_a_code_but_not_for_a_password(write, train):
    rows = [("buy rtx4090 now", 15), ("buy hunter2 now", 14), ("password is Tr0ub4dor", 10**6)]
    known = train(write("rows.csv", table(rows))).model.vocabulary.words.tolist()
    assert {"rtx4090", "hunter2", "tr0ub4dor"} & set(known) == {"rtx4090"}


ANDROID = """dictionary=main:fr,locale=fr_CA,description=Français,date=1,version=54
 word=de,f=221,flags=,originalFreq=221
 word=bonne,f=150
  bigram=nuit,f=90
  bigram=Année,f=120
 word=Paris,f=140
 word=nuit,f=130
 word=Année,f=100
 word=parler,f=120
 word=parbleu,f=160,possibly_offensive=true
 word=pardi,f=0
 word=parr,f=200,not_a_word=true
  shortcut=par,f=14
"""


def test_an_android_list_keeps_its_case_bigrams_and_flags(tmp_path, write, train):
    nextword.count(write("fr.combined", ANDROID), tmp_path / "fr.counts")
    for name in ("fr.combined", "fr.counts"):
        predictor = train(tmp_path / name)
        assert predictor.model.language == "fr"
        assert words(predictor.suggest("de par", 5))[:2] == ["Paris", "parler"]
        assert not {"parbleu", "pardi", "parr"} & set(words(predictor.suggest("de par", 9)))
        assert set(words(predictor.suggest("de bonne "))) == {"Année", "nuit", "de"}
        assert words(predictor.rank("de bonne", ["nuit", "Année"])) == ["Année", "nuit"]
    for options in ({"allow": ["parbleu"]}, {"allow_offensive": True}):
        lenient = nextword.load(tmp_path / "m.nextword", **options)
        assert lenient.suggest("de par")[0].word == "parbleu"


def test_the_library_warns_of_counts_that_it_does_not_use(write, train):
    with pytest.warns(UserWarning, match="If column hits says how often"):
        train(write("a.csv", "text,hits\nwe like it,4\nwe do not,90\n"))


def test_the_ranker_learns_from_rows_with_counts(tmp_path, write, monkeypatch):
    monkeypatch.setattr("nextword.training.ranker.network.Trial.helps", True)
    path = write("rows.csv", table((line, 1000) for line in reference.zipf_lines(6000, 300)))
    model = nextword.train([path, write("words.txt", WORDS)], tmp_path / "m.nextword").model
    assert model.settings["ranker"]["tried_on"] > 100


def test_a_large_list_does_not_drown_a_small_text(write, train):
    text = write("text.txt", "a thread\nno thread\n")
    assert "thread" in words(train(write("words.txt", WORDS), text).suggest("over th", 2))
