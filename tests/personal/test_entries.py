import re

import pytest

import nextword
from nextword import NextwordError

SENTENCE = "I am running late, so start without me."


@pytest.fixture
def session(everyday, tmp_path):
    with everyday.session(tmp_path / "me.db") as opened:
        yield opened


def results(session, text, k=3):
    return [nextword.take(text, one)[0].rstrip() for one in session.suggest(text, k)]


@pytest.mark.parametrize(
    ("entry", "first_part"),
    [
        ("Anne-Marie", 4),
        ("Node.js", 4),
        ("COVID-19", 5),
        ("4077XY", 1),
        ("New York", 3),
        ("St. John’s", 3),
        ("İzmir Körfezi", 3),
        ("jo.smith+shop@example.org", 3),
        ("+44 20 7946 0958", 1),
        ("C++", 2),
        (SENTENCE, 2),
    ],
)
@pytest.mark.parametrize("opening", ["", "we said (", "word " * 200])
def test_an_entry_is_offered_as_written_at_every_key(everyday, session, entry, first_part, opening):
    session.add(entry)
    assert session.words()[0].word == entry
    for end in range(first_part, len(entry)):
        for begun in (entry[:end], entry[:end].lower()):
            assert opening + entry in results(session, opening + begun), begun
    assert session.forget(entry.lower())
    assert results(session, opening + entry[:-1]) == results(everyday, opening + entry[:-1])


def test_an_entry_starts_only_where_a_word_does(everyday, session):
    session.add("New York")
    for text in ["renew ", "", "thank ", "New\n", "New York "]:
        assert results(session, text) == results(everyday, text)


def test_a_typed_capital_opens_a_phrase_but_not_an_address(session):
    session.add("see you later")
    session.add("jo@example.org")
    assert results(session, "See you l")[0] == "See you later"
    assert results(session, "Jo@e")[0] == "jo@example.org"


def test_letters_phrases_and_corrections_know_the_entries(session):
    session.add("Anne-Marie")
    session.add("teh tarik")
    assert next(iter(session.letters("ask Anne-"))) == "m"
    assert all(one.word.startswith("Anne-Marie ") for one in session.phrases("ask anne-mari", 1))
    assert session.predict("a teh")[0].word == "tarik"
    assert session.correct("I went to teh") is None


def test_an_added_emoji_is_offered_after_a_sentence(session):
    session.add("👩🏽‍💻")
    assert "Done! 👩🏽‍💻" in results(session, "Done! ")


def test_an_offensive_word_is_offered_only_inside_its_entry(session):
    session.add("hot damn")
    assert "hot damn" in results(session, "hot d")
    assert "oh damn" not in results(session, "oh dam")


def test_a_blocked_phrase_is_never_completed(everyday, session):
    session.add("thank you kindly")
    session.block("Thank you")
    assert "thank you" in results(everyday, "thank ")
    for text in ["than", "thank ", "thank y", "THANK  yo"]:
        offered = results(session, text, 20) + [one.word for one in session.phrases(text, 5)]
        assert not [one for one in offered if re.search("(?i)thank +you( |$)", one)]
    assert "see you" in results(session, "see y")


def test_forgetting_a_phrase_keeps_its_words(session):
    session.learn("we love new york today")
    assert session.forget("New York")
    assert "new york" not in session.export()
    assert "york" in [entry.word.lower() for entry in session.words()]


def test_unblocking_brings_back_what_was_there(session):
    session.learn("feed the blorft\n" * 3)
    session.add("New York")
    before = session.export()
    for change in (session.block, session.unblock):
        for entry in ("blorft", "new york", "cat"):
            change(entry)
    assert session.export() == before
    assert not session.unblock("blorft")


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        (" \u200d", "empty"),
        ("a\nb", "several lines"),
        ("a\0", "control"),
        ("\ud83d", "control"),
        ("x" * 201, "at most 200"),
        (None, "must be a string"),
    ],
)
def test_what_cannot_be_an_entry(session, entry, message):
    for change in (session.add, session.block, session.unblock, session.forget):
        with pytest.raises(NextwordError, match=message):
            change(entry)
