import json
from pathlib import Path

import numpy as np
import pytest
import reference
from safetensors.numpy import load

import nextword
from nextword import NextwordError

LINES = reference.zipf_lines(8000, 3000)
TEXTS = [line[:cut] for line in LINES[:40] for cut in (0, 4, 11)]


@pytest.fixture(scope="module")
def content(tmp_path_factory):
    path = tmp_path_factory.mktemp("file") / "m.nextword"
    nextword.train(iter(LINES), path, ranker=False)
    return path.read_bytes()


@pytest.fixture
def opened(tmp_path):
    def reopen(content):
        path = tmp_path / "copy.nextword"
        path.unlink(missing_ok=True)
        path.write_bytes(content)
        return nextword.load(path)

    return reopen


def answers(predictor):
    return [predictor.suggest(text) for text in TEXTS]


def test_safetensors_reads_it(content):
    assert load(content)["vocabulary.words"].tobytes().startswith(b"<unk>\n<s>\n")


@pytest.mark.parametrize("share", [0.001, 0.5, 0.99999])
def test_truncated(content, opened, share):
    with pytest.raises(NextwordError, match=r"copy\.nextword is incomplete: it has"):
        opened(content[: int(len(content) * share)])


@pytest.mark.parametrize(
    ("foreign", "message"),
    [
        (b"", "is empty"),
        (b"\\data\\\nngram 1=3\n" * 9, "nextword import"),
        (b"PK", "not a nextword"),
    ],
)
def test_foreign(opened, foreign, message):
    with pytest.raises(NextwordError, match=message):
        opened(foreign)


def test_newer(content, opened):
    with pytest.raises(NextwordError, match=r"version 9.*Upgrade"):
        opened(content.replace(b'"version":"2"', b'"version":"9"', 1))


def test_missing(tmp_path):
    with pytest.raises(NextwordError, match=r"gone\.nextword"):
        nextword.load(tmp_path / "gone.nextword")


def test_damage_gives_an_error_or_is_never_read(content, opened):
    expected, random = answers(opened(content)), np.random.default_rng(0)
    for at in [*random.integers(0, len(content), 60), *random.integers(0, 4000, 40)]:
        damaged = bytearray(content)
        damaged[at] ^= 1 << random.integers(8)
        with pytest.raises(NextwordError, match=r"copy\.nextword"):
            predictor = opened(damaged)
            assert answers(predictor) == expected
            predictor.model.file.check()


def test_opening_reads_only_some_pages(content, opened):
    assert opened(content).model.file.pages.checked.mean() < 0.5


def test_a_model_of_format_1_gives_the_words_that_it_always_gave():
    fixtures = Path(__file__).parent.parent / "fixtures"
    predictor = nextword.load(fixtures / "model-v1.nextword", typos=False)
    predictor.model.file.check()
    for text, expected in json.loads((fixtures / "model-v1.json").read_text("utf-8")).items():
        found = {word: probability for word, probability, _ in predictor.suggest(text)}
        assert found == pytest.approx(expected, rel=1e-3)
