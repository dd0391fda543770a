import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import load_file

import nextword
from nextword import NextwordError
from nextword.candidates.ranker import vectors
from nextword.candidates.ranker.features import FEATURES
from nextword.candidates.ranker.network import HIDDEN, Network, chances
from nextword.model.model import ModelContents
from nextword.text.tokenizer import START
from nextword.training.options import Options
from nextword.training.ranker.network import add_slopes
from nextword.training.ranker.plan import RankerPlan

TOPICS = {
    "kitchen": ["bread", "butter", "basil"],
    "stadium": ["ball", "bat", "bench"],
    "forest": ["birch", "bear", "brook"],
    "office": ["boss", "budget", "binder"],
}
FILLERS = [f"{first}{second}" for first in "cdfghjklm" for second in ("ab", "ep", "iz", "ox")]


def topical_lines(count, seed):
    """The first word decides the last, from farther back than an n-gram sees."""
    random = np.random.default_rng(seed)
    return [
        " ".join([topic, *random.choice(FILLERS, 6), "the", random.choice(TOPICS[topic])])
        for topic in random.choice(list(TOPICS), count)
    ]


LINES = topical_lines(4000, seed=0)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("ranker")


@pytest.fixture(scope="module")
def ranked(folder):
    return nextword.train(iter(LINES), folder / "ranked.nextword")


@pytest.fixture(scope="module")
def plain(folder):
    return nextword.train(iter(LINES), folder / "plain.nextword", ranker=False)


def endings():
    return [line.rsplit(" ", 1) for line in topical_lines(200, seed=1)]


@pytest.mark.parametrize("typed", ["", "b"])
def test_distant_context_decides_next_words_and_completions(ranked, plain, typed):
    def hits(predictor):
        return sum(
            word in [s.word for s in predictor.suggest(f"{text} {typed}")]
            for text, word in endings()
        )

    assert hits(plain) < 80
    assert hits(ranked) > 190


def test_distant_context_decides_a_quiz(ranked):
    for topic, answers in TOPICS.items():
        choices = [words[0] for words in TOPICS.values()] + ["unheard", "the bat"]
        assert ranked.rank(f"{topic} cab dep fiz gox hab the", choices)[0].word == answers[0]
    assert [s.probability for s in ranked.rank("the", ["unheard", "unseen"])] == [0.5, 0.5]


def test_probabilities_are_calibrated(ranked):
    firsts = [(ranked.predict(text)[0], word) for text, word in endings()]
    claimed = np.mean([first.probability for first, _ in firsts])
    assert claimed == pytest.approx(
        np.mean([first.word == word for first, word in firsts]), abs=0.1
    )


def test_a_long_list_extends_a_short_one_and_sums_to_one(ranked):
    everything = ranked.predict("forest cab", k=1000)
    probabilities = [s.probability for s in everything]
    assert len({s.word for s in everything}) == len(everything) == len(FILLERS) + 17
    assert everything[:3] == ranked.predict("forest cab")
    assert probabilities == sorted(probabilities, reverse=True)
    assert sum(probabilities) == pytest.approx(1, abs=1e-4)


def test_blocked_words_stay_out_though_they_are_in_the_text(ranked):
    predictor = nextword.load(ranked.model.file.name, block=["bear"])
    assert "bear" not in [s.word for s in predictor.predict("forest bear bear the", k=99)]


def test_the_ngrams_are_those_of_the_whole_text(ranked, plain):
    for ours, theirs in zip(ranked.model.tables(), plain.model.tables(), strict=True):
        assert np.array_equal(ours.words, theirs.words)
        assert np.array_equal(ours.probabilities, theirs.probabilities)


def test_threads_change_no_byte(ranked, folder):
    nextword.train(iter(LINES), folder / "again.nextword", threads=1)
    assert (folder / "again.nextword").read_bytes() == (folder / "ranked.nextword").read_bytes()


def test_it_takes_no_more_room_than_was_kept_for_it(ranked, plain):
    size = RankerPlan.choose(9 * len(LINES), Options())
    assert 0 < ranked.model.file.size - plain.model.file.size <= size.bytes


@pytest.mark.parametrize(
    ("lines", "options", "reason"),
    [
        (["red fox runs"] * 3, {}, "under 20,000 words"),
        (["red fox runs"] * 9000, {}, "too few distinct lines"),
        (LINES, {"max_size": "50kB"}, "no room"),
    ],
)
def test_it_is_left_out_with_a_reason(trained, lines, options, reason):
    model = trained(lines, ranker=True, **options).model
    assert reason in model.settings["ranker_left_out"]
    assert "ranker.codes" not in model.file


def test_it_is_left_out_where_it_does_not_help(trained, monkeypatch):
    useless = Network(np.zeros((FEATURES + 1, HIDDEN), "f4"), np.zeros(HIDDEN + 1, "f4"))
    monkeypatch.setattr("nextword.training.ranker.fitting.fit_network", lambda *_: useless)
    assert "did not help" in trained(LINES, ranker=True).model.settings["ranker_left_out"]


@pytest.mark.parametrize(
    "spoil",
    [
        {"ranker.frequent": np.array([2**31], np.uint32)},
        {"ranker.codes": np.zeros((9, 2), np.int8)},
        {"ranker.output": np.full(HIDDEN + 1, np.nan, np.float32)},
    ],
)
def test_tables_that_do_not_fit_are_refused(ranked, tmp_path, spoil):
    arrays = load_file(ranked.model.file.name)
    del arrays["padding"], arrays["checksums"]
    ModelContents(ranked.model.settings, arrays | spoil).write(tmp_path / "m.nextword")
    with pytest.raises(NextwordError, match="damaged"):
        nextword.load(tmp_path / "m.nextword")


@given(st.lists(st.integers(2, 9), max_size=12), st.integers(0, 9))
def test_vector_scores_agree_with_numpy(words, candidate):
    random = np.random.default_rng(0)
    codes = random.integers(-127, 128, (10, vectors.TABLES, 2, vectors.WIDTH)).astype(np.int8)
    scales = (random.random((10, vectors.TABLES)) / 127).astype(np.float32)
    weights, memory = codes * scales[:, :, None, None].astype(float), 0
    for word in [START, *words]:
        line = weights[word, vectors.READ] * memory + weights[word, vectors.ADD]
        memory = weights[word, vectors.KEEP] * memory + weights[word, vectors.STORE]
    expected = (line * weights[candidate, vectors.OUTPUT]).sum() / 2

    stored = vectors.Vectors(np.arange(10, dtype=np.uint16), codes, scales)
    history = np.array([START, 5, 6, START, *words], np.uint32)
    found = vectors.suitabilities(stored, history, np.array([candidate], np.uint32))
    assert found[0] == pytest.approx(expected, abs=1e-4)


def test_the_network_agrees_with_numpy():
    random = np.random.default_rng(0)
    hidden, output, features = (
        random.normal(0, 0.3, shape).astype(np.float32)
        for shape in ((FEATURES + 1, HIDDEN), HIDDEN + 1, (20, FEATURES))
    )
    logits = np.maximum(features @ hidden[:-1] + hidden[-1], 0) @ output[:-1] + output[-1]
    expected = 1 / (1 + np.exp(-logits))
    assert chances(Network(hidden, output), features) == pytest.approx(expected, abs=1e-5)


def test_the_network_s_gradient_agrees_with_plain_numpy():
    random = np.random.default_rng(0)
    hidden = 0.3 * random.standard_normal((FEATURES + 1, HIDDEN), np.float32)
    output = 0.3 * random.standard_normal(HIDDEN + 1, np.float32)
    features = random.standard_normal((50, FEATURES), np.float32)
    is_right, importance = random.random(50) < 0.3, random.random(50, np.float32)
    slopes = Network(np.zeros_like(hidden), np.zeros_like(output))
    add_slopes(Network(hidden, output), features, is_right, importance, slopes)

    inputs = np.column_stack((features, np.ones(50)))
    units = np.column_stack((np.maximum(inputs @ hidden, 0), np.ones(50)))
    errors = importance * (1 / (1 + np.exp(-units @ output)) - is_right)
    assert slopes.output == pytest.approx(errors @ units, abs=1e-3)
    by_unit = np.outer(errors, output[:-1]) * (units[:, :-1] > 0)
    assert slopes.hidden == pytest.approx(inputs.T @ by_unit, abs=1e-3)
