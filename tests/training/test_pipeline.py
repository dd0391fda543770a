import gzip
import lzma
import math

import pytest
import reference

import nextword
from nextword import NextwordError
from nextword.counting import partitions
from nextword.training.options import Options


def test_three_short_lines_are_enough(trained):
    assert trained(["red fox runs"] * 3).suggest("red ")[0].word == "fox"


def test_no_ngram_crosses_a_line(trained):
    after_dog = reference.stored_distribution(trained(["good dog", "bad cat"] * 5).model, "dog")
    assert after_dog["bad"] == after_dog["good"] == after_dog["cat"]


def test_a_dropped_word_does_not_join_its_neighbours(trained):
    lines = [f"left rare{letter} right" for letter in "abcdef"]
    after_left = reference.stored_distribution(trained(lines, min_count=2).model, "left")
    assert after_left["right"] == after_left["left"]


def test_markers_in_the_text_are_ordinary_text(trained):
    predictor = trained(["use <s> here", "use <unk> there"] * 2)
    assert predictor.predict("use <s>")[0].word == "here"
    assert predictor.predict("use <unk>")[0].word == "there"
    assert predictor.model.settings["trained_on"]["lines"] == 4


def test_threads_partitions_and_compression_change_no_byte(tmp_path, monkeypatch):
    text = "\n".join(reference.zipf_lines(3000, 900)).encode()
    contents = set()
    for threads, partition, name, packed in [
        (1, 1 << 20, "a.txt", text),
        (2, 300, "a.txt.gz", gzip.compress(text)),
        (5, 1000, "a.txt.xz", lzma.compress(text)),
    ]:
        monkeypatch.setattr(partitions, "_PARTITION_ROWS", partition)
        (tmp_path / name).write_bytes(packed)
        nextword.train([tmp_path / name], tmp_path / "m.nextword", threads=threads)
        contents.add((tmp_path / "m.nextword").read_bytes())
    assert len(contents) == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "(?i)no such|not exist|find"), ("", "empty"), ("... !?\n", "no words")],
)
def test_a_bad_input_is_named_and_the_old_model_stays(tmp_path, trained, content, cause):
    trained(["red fox runs"])
    model, text = tmp_path / "model.nextword", tmp_path / "input.txt"
    before = model.read_bytes()
    if content is not None:
        text.write_text(content)
    with pytest.raises(NextwordError, match=cause) as error:
        nextword.train([text], model)
    assert "input.txt" in str(error.value)
    assert model.read_bytes() == before


def test_the_corpus_is_not_overwritten_by_a_slip(tmp_path):
    text = tmp_path / "input.txt"
    text.write_text("red fox runs\n")
    with pytest.raises(NextwordError, match="plain text and one of the inputs"):
        nextword.train([text], text)
    assert text.read_text() == "red fox runs\n"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"order": 7}, "order must be"),
        ({"prune": "0,2,1"}, "must not fall"),
        ({"prune": "some"}, "such as 0,0,1"),
        ({"bits": 12}, "8, 16 or 32"),
        ({"coverage": 95}, "such as 0.95"),
        ({"holdout": 5}, "such as 0.05"),
        ({"min_count": 99}, "frequent enough"),
        ({"odrer": 3}, "no option 'odrer'"),
    ],
)
def test_bad_options(trained, options, message):
    with pytest.raises(NextwordError, match=message):
        trained(["red fox runs"], **options)


def test_only_a_large_corpus_is_pruned_by_default():
    assert Options().thresholds(100_000) == (0, 0, 0, 0, 0)
    assert Options().thresholds(100_000_000) == (0, 0, 1, 1, 1)
    assert Options(prune=0).thresholds(100_000_000) == (0, 0, 0, 0, 0)


def test_held_out_lines_are_scored_and_not_trained_on(trained):
    predictor = trained(reference.zipf_lines(1000, 100), holdout=0.1)
    figures = predictor.holdout
    assert figures["held_out_lines"] + predictor.model.settings["trained_on"]["lines"] == 1000
    assert 0 < figures["top1"] < figures["top3"] < 100
    assert math.isfinite(figures["perplexity"])
