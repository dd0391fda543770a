import pickle

import numpy as np
import pytest

import nextword
from nextword import NextwordError
from nextword.corpus import Cleaning
from nextword.corpus.stop_list import read_stop_words
from nextword.text.stopwords import stop_words

WORDS = {"rt", "via", "can't", "strasse"}
LINES = ["RT the ticket was closed via mail", "the ticket was opened via chat"] * 3


def read(listed, language="en"):
    return read_stop_words(Cleaning(stop_words=listed).stop_words, language)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("lines.txt", "RT\r\nvia\r\n\r\ncan’t\r\nStraße".encode("utf-16")),
        ("commas.txt", "# my own list\nrt,via, can't;straße\n".encode()),
        ("snowball.txt", " | A list\nrt   | a retweet\nvia\ncan't\nstraße\n".encode()),
        ("table.csv", ",word,lexicon\n0,rt,a\n1,via,a\n2,can't,b\n3,straße,b\n".encode()),
        ("array.json", '["rt", "via", "can\'t", "straße"]'.encode()),
    ],
)
def test_a_list_is_read_however_it_was_saved(name, content, tmp_path):
    (tmp_path / name).write_bytes(content)
    assert read(tmp_path / name) == read(str(tmp_path / name)) == WORDS
    assert read(f"+{tmp_path / name}") == WORDS | stop_words("en")


def test_words_can_be_given_directly():
    assert read("RT,via, can't,straße") == read(WORDS) == read(np.array([*WORDS])) == WORDS
    assert (read(["rt"]), read([])) == ({"rt"}, set())
    assert read("+rt") == read(["+", "rt"]) == {"rt"} | stop_words("en")


@pytest.mark.parametrize(
    ("listed", "message"),
    [("english", "a file, or words"), ("+gone.txt", "gone.txt"), ([1], "not int"), (True, "bool")],
)
def test_a_bad_list_gets_a_message(listed, message):
    with pytest.raises(NextwordError, match=message):
        read(listed)


def test_a_model_keeps_its_own_stop_words_and_not_their_path(tmp_path):
    listed = tmp_path / "private.txt"
    listed.write_text("rt\nvia\n")
    nextword.train(LINES, tmp_path / "m.nextword", stop_words=listed, lang="sv", ranker=False)
    listed.unlink()
    predictor = pickle.loads(pickle.dumps(nextword.load(tmp_path / "m.nextword")))
    assert predictor.model.cleaner.stop_words == {"rt", "via"}
    offered = {suggestion.word for suggestion in predictor.suggest("", 50)}
    assert "the" in map(str.lower, offered) and "via" not in map(str.lower, offered)
    assert b"private" not in (tmp_path / "m.nextword").read_bytes()


def test_count_files_must_share_their_stop_words(tmp_path):
    (tmp_path / "stop.txt").write_text("via rt")
    counts = tmp_path / "a.counts"
    nextword.count(LINES, counts, stop_words=tmp_path / "stop.txt", ranker=False)
    predictor = nextword.train(counts, stop_words=["rt", "via"], ranker=False)
    assert predictor.model.cleaner.stop_words == {"rt", "via"}
    with pytest.raises(NextwordError, match="same cleaning"):
        nextword.train(counts, stop_words=["rt"], ranker=False)


def test_a_report_keeps_own_stop_words_in_the_text_unless_told_to_drop_them():
    def listed(key, **options):
        figures = nextword.explore(LINES, lang="en", stop_words=["ticket"], **options).figures
        return {entry["text"] for entry in figures["all"][key]}

    assert listed("top_words") - listed("top_content_words") == {"ticket"}
    assert listed("top_words") - listed("top_words", drop_stop_words=True) == {"ticket"}
