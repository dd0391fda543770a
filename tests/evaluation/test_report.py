import math
import unicodedata

import numpy as np
import pytest
import reference

import nextword
from nextword import Suggestion
from nextword.evaluation.estimates import ratio
from nextword.evaluation.typist import LineScore, Typist


def test_a_line_typed_by_hand():
    def suggest(text, k):
        offers = {"": ["The", "we"], "We ": ["can't"], "We can’t st": ["x", "y", "stop"]}
        return [Suggestion(word, 0.1, text.rfind(" ") + 1) for word in offers.get(text, [])]

    # `We ` saves 2 keys, `can’t ` 5, and `stop` 1.
    assert Typist(suggest).type_line("We can’t stop, 4u") == LineScore(
        targets=4, first=1, hits=2, points=5, cased=1, saved=8, characters=17
    )


def test_decomposed_text_gives_the_figures_of_composed_text(trained):
    lines = ["hyvää päivää ystävä", "tänään on hyvä päivä", "한국어 학교에 갑니다"]
    predictor = trained(lines, lang="fi")
    composed, decomposed = (
        nextword.evaluate(predictor, (unicodedata.normalize(form, line) for line in lines))["mean"]
        for form in ("NFC", "NFD")
    )
    for key in ("targets", "top3", "saved", "perplexity", "unknown"):
        assert decomposed[key] == composed[key]


def test_a_mark_without_a_composed_form_stays_in_its_word():
    assert Typist(lambda text, k: []).type_line("मैं किताब पढ़ता ❤️").targets == 3


def test_an_unknown_word_leaves_perplexity_finite(trained):
    figures = nextword.evaluate(trained(["i want tea"]), iter(["i want zorblat"]))["mean"]
    assert math.isfinite(figures["perplexity"])
    assert figures["unknown"] == pytest.approx(100 / 3)


def test_perplexity_agrees_with_the_reference(trained):
    lines, test = reference.zipf_lines(400, 30), reference.zipf_lines(30, 30, seed=1)
    plain = reference.KneserNey(lines, 3)
    logs = [
        math.log(plain.probability(tokens[i], tokens[:i]))
        for tokens in (["<s>", *line.split(), "</s>"] for line in test)
        for i in range(1, len(tokens))
    ]
    figures = nextword.evaluate(trained(lines, order=3, bits=32), iter(test))["mean"]
    assert figures["perplexity"] == pytest.approx(math.exp(-np.mean(logs)), rel=1e-5)


def test_files_weigh_equally(trained, tmp_path):
    (tmp_path / "easy.txt").write_text("red fox\n" * 50)
    (tmp_path / "hard.txt").write_text("zq xj\n")
    files = [tmp_path / "easy.txt", tmp_path / "hard.txt"]
    figures = nextword.evaluate(trained(["red fox"] * 3), files)
    assert [one["top1"] for one in [*figures["files"], figures["mean"]]] == [100, 0, 50]


def test_intervals_hold_the_truth_95_times_in_100_though_lines_differ():
    random, held = np.random.default_rng(0), 0
    for _ in range(1000):
        words = random.integers(1, 40, 200)
        low, high = ratio(random.binomial(words, random.beta(1, 3, 200)), words).interval
        held += low < 0.25 < high
    assert 925 < held < 970


def test_a_dictionary_is_measured_on_a_copy_that_can_learn(everyday, tmp_path):
    path, lines = tmp_path / "my #1.db", ["we feed the purple walrus daily"] * 4
    with everyday.session(path) as session:
        session.learn("we feed the purple")
        session.paused = True
    before = path.read_bytes()

    def saved(lines, **options):
        return nextword.evaluate(everyday, iter(lines), **options)["mean"]["saved"]

    assert saved(lines) < saved(lines, personal=path) < saved(lines, personal=path, learn=True)
    assert saved(lines[:1], learn=True) == saved(lines[:1])  # A line is typed before it is learned.
    assert path.read_bytes() == before


@pytest.mark.parametrize("content", [None, b"some text"])
def test_what_is_no_dictionary_is_refused_by_its_own_name(everyday, tmp_path, content):
    path = tmp_path / "me.db"
    if content:
        path.write_bytes(content)
    with pytest.raises(nextword.NextwordError, match=r"me\.db as a personal dictionary"):
        nextword.evaluate(everyday, iter(["hello there"]), personal=path)
    assert path.exists() == bool(content)
