import shlex

import numpy as np
import pytest
from reference import zipf_lines
from tiny_llama import write_tiny_llama

import nextword
from nextword import NextwordError
from nextword.evaluation.typist import Typist
from nextword.execution.workspace import Workspace
from nextword.experiments.bench import open_bench
from nextword.experiments.classifiers import WordContexts, fit_classifiers
from nextword.experiments.results import accuracy, lead
from nextword.experiments.typing_test import TypingTest
from nextword.options.arguments import ExperimentArguments
from nextword.training.options import Options
from nextword.training.smoothing.methods import METHODS

ANIMALS = {"fox": "runs", "owl": "hoots", "eel": "swims"}


def second_order_text(lines):
    """Return lines whose verb follows from the word two before it, amid noise."""
    animals = np.random.default_rng(0).choice(list(ANIMALS), lines)
    noise = zipf_lines(lines, 40)
    return [f"{a} is {ANIMALS[a]} to the {rest}" for a, rest in zip(animals, noise, strict=True)]


@pytest.fixture(scope="module")
def compared(tmp_path_factory):
    chart = tmp_path_factory.mktemp("compare") / "chart.svg"
    figures = nextword.compare(iter(second_order_text(400)), chart, test_words=200, lang="en")
    groups = {group["title"]: {r["name"]: r for r in group["rows"]} for group in figures["groups"]}
    return groups, chart.read_text()


def test_every_method_is_tested_on_the_same_lines(compared):
    rows = compared[0]["Methods"]
    assert list(rows)[: len(METHODS)] == list(METHODS)
    assert len({row["targets"] for row in rows.values()}) == 1
    for name, method in METHODS.items():
        row = rows[name]
        assert (row["perplexity"] is not None) == method.normalised
        assert row["intervals"]["top3"][0] < row["top3"] < row["intervals"]["top3"][1]
        assert row["lead"] == pytest.approx(row["top3"] - rows["kneser-ney"]["top3"])


def test_dropping_stop_words_loses_them_and_changes_what_perplexity_means(compared):
    rows = compared[0]["Cleaning"]
    assert rows["--drop-stop-words"]["lead_interval"][1] < -10
    assert rows["--drop-numbers --drop-urls"]["lead"] == 0
    assert all(row["perplexity"] is None for row in rows.values())


def test_classifiers_stand_beside_an_ngram_model_and_in_the_chart(compared):
    groups, chart = compared
    names = ["kneser-ney, order 4", "naive Bayes", "nearest neighbours", "decision tree"]
    assert list(groups["Classifiers"]) == names
    assert all(name in chart for rows in groups.values() for name in rows)


def test_classifiers_learn_from_context_words_within_the_line(trained):
    lines = second_order_text(200)
    classifiers = list(fit_classifiers(WordContexts(trained(lines), lines), seed=0))
    assert len(classifiers) == 3
    for classifier in classifiers:
        assert {s.word for s in classifier.suggest("")} == set(ANIMALS)
        for animal, verb in ANIMALS.items():
            assert classifier.suggest(f"{animal} is ")[0].word == verb


def test_test_lines_are_not_trained_on():
    unique = [" ".join(f"{a}{b}{c}" for c in "xyz") for a in "abcdefgh" for b in "abcdefgh"]
    figures = nextword.compare(iter(unique * 2), lang="mixed")
    assert {row["top3"] for group in figures["groups"] for row in group["rows"]} == {0}
    assert any("The ranker is left out" in remark for remark in figures["remarks"])
    assert any("--drop-stop-words is left out" in remark for remark in figures["remarks"])


def test_the_pretrained_model_gets_a_table_of_its_own(tmp_path, monkeypatch):
    write_tiny_llama(tmp_path / "tiny")
    from nextword.candidates.neural.mixture import NeuralMixture

    monkeypatch.setattr("nextword.candidates.neural.store.cache_folder", lambda: tmp_path / "cache")
    spoke, neural_words = [], NeuralMixture.neural_words
    monkeypatch.setattr(
        NeuralMixture, "neural_words", lambda *a: spoke.append(1) or neural_words(*a)
    )
    figures = nextword.compare(
        iter(second_order_text(100)), neural=tmp_path / "tiny", test_words=40
    )
    alone, mixed = figures["groups"][1]["rows"]
    assert (mixed["name"], mixed["targets"]) == ("--neural", alone["targets"])
    assert spoke


def test_the_ranker_gets_a_row_where_it_helps(monkeypatch):
    monkeypatch.setattr("nextword.experiments.comparison._CLEANINGS", ())
    monkeypatch.setattr("nextword.experiments.comparison.CLASSIFIER_WORDS", 300)
    random = np.random.default_rng(0)
    words = [a + b for a in "bcdfg" for b in "aeiou"]
    # Each line keeps to three words, which n-grams this short cannot know.
    lines = [" ".join(random.choice(random.choice(words, 3), 20)) for _ in range(1500)]
    figures = nextword.compare(iter(lines), order=2, test_words=400)
    ranked = figures["groups"][0]["rows"][-1]
    assert (ranked["name"], ranked["perplexity"]) == ("kneser-ney + ranker", None)
    assert ranked["lead_interval"][0] > 10


def test_a_paired_lead_is_surer_than_either_accuracy():
    baseline = np.column_stack((np.arange(100) % 10, np.full(100, 10))).astype(float)
    better = baseline + np.column_stack((np.arange(100) % 2, np.zeros(100)))
    assert lead(better, baseline).value == pytest.approx(0.05)
    assert lead(better, baseline).error < accuracy(better).error / 4


def test_models_are_trained_on_the_lines_as_they_were_read():
    lines, options = [f"salt &amp; pepper {n}" for n in range(30)], Options(ranker=False)
    with open_bench(ExperimentArguments(iter(lines), repair=False)) as bench:
        predictor = bench.train(bench.lines, options).predictor
    assert "amp" in predictor.model.vocabulary.words.tolist()


def test_tune_finds_the_lowest_order_that_sees_far_enough(tmp_path):
    path = tmp_path / "my text; $HOME.txt"
    lines = [f"{a} is {verb}" for a, verb in zip("abcdefgh", "stuvwxyz", strict=True)] * 30
    lines = [f"{line} {rest}" for line, rest in zip(lines, zipf_lines(240, 3), strict=True)]
    path.write_text("\n".join(lines))
    options = {"orders": [2, 3], "prunings": [0, "0,0"], "folds": 3, "drop_numbers": True}
    figures = nextword.tune(path, tmp_path / "chart.png", method="katz", **options)

    tried = [tuple(trial["settings"].values()) for trial in figures["trials"]]
    assert tried == [(2, "0", None), (3, "0", None), (3, "0", 3), (3, "0", 8), (3, "0", 12)]
    assert all(len(trial["top3_by_fold"]) == 3 for trial in figures["trials"])
    assert shlex.split(figures["command"]) == [
        *("nextword", "train", str(path), "-o", "model.nextword", "--drop-numbers"),
        *("--method", "katz", "--order", "3", "--prune", "0"),
    ]
    curve = figures["learning_curve"]
    assert curve[-1]["disjoint"]["top3"] > curve[0]["disjoint"]["top3"]
    assert [len(curve[-1][kind]["samples"]) for kind in ("disjoint", "bootstrap")] == [1, 3]
    assert (tmp_path / "chart.png").read_bytes().startswith(b"\x89PNG")


def test_tune_prefers_the_smaller_of_equal_models():
    lines = [f"{a}{b} is here" for a in "abcdef" for b in "abcdef"]
    figures = nextword.tune(iter(lines), orders=[4, 2], prunings=[0], folds=2, method="backoff")
    assert figures["best"] == {"order": 2, "prune": "0"}
    assert " YOUR_TEXT.txt " in figures["command"]


@pytest.mark.parametrize(
    ("function", "options", "message"),
    [
        ("compare", {"chart": "notes.txt"}, "ends in .png"),
        ("compare", {"test_words": 0}, "test words"),
        ("compare", {"method": "katz"}, "every method"),
        ("compare", {"holdout": 0.1}, "give test_words"),
        ("tune", {"folds": 1}, "folds"),
        ("tune", {"orders": 3}, "are lists"),
        ("tune", {"orders": [9]}, "order must be"),
        ("tune", {"order": 3}, "`orders`"),
    ],
)
def test_wrong_options_are_refused_before_any_reading(function, options, message):
    with pytest.raises(NextwordError, match=message):
        getattr(nextword, function)("missing.txt", **options)


@pytest.mark.parametrize(
    "cleaning", [{}, {"drop_stop_words": True}, {"drop_punctuation": True, "split_sentences": True}]
)
def test_typing_in_a_kernel_agrees_with_the_typist(trained, cleaning):
    random = np.random.default_rng(0)
    words = ["the", "The", "thé", "them", "Thea", "theme", "a", "an", "ant", "añd", "4", "an-ant"]
    gaps = [" "] * 6 + [". ", ", "]
    lines = [
        "".join(random.choice(words) + random.choice(gaps) for _ in range(random.integers(1, 60)))
        for _ in range(60)
    ]
    predictor = nextword.Predictor(trained(lines[15:], lang="en", **cleaning).model, typos=False)
    test = [*lines[:15], "...", "zebra the"]
    expected = [Typist(predictor.suggest).type_line(line) for line in test]
    with Workspace(2) as workspace:
        typing = TypingTest(test, workspace)
        assert typing.line_scores(predictor, keystrokes=True) == expected
        assert typing.hits(predictor).tolist() == [[line.hits, line.targets] for line in expected]
