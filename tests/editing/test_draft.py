import sqlite3
from contextlib import closing
from random import Random

import pytest
from editing.typing_reference import contents, some_text, text_of, typed_spans

from nextword import NextwordError
from nextword.editing.draft import Draft, from_utf16
from nextword.personal.recounting import Receipt
from nextword.personal.text_counts import TextCounts
from nextword.prediction.session import Session


@pytest.fixture
def path(tmp_path):
    return tmp_path / "me.db"


@pytest.fixture
def session(everyday, path):
    with everyday.session(path) as opened:
        yield opened


@pytest.fixture
def draft(session):
    return Draft(session)


def add(draft, text, origin="typed"):
    """Put text at the end, and save after every character."""
    for character in text:
        draft.edit(len(draft.text), len(draft.text), character, origin)
        draft.save()


def replace(draft, old, new, origin="typed"):
    start = draft.text.index(old)
    draft.edit(start, start + len(old), new, origin)
    draft.save()


def counted(session):
    return {entry.word.lower(): entry.count for entry in session.words()}


def hashed_counts(path):
    with closing(sqlite3.connect(path)) as database:
        return sorted(database.execute("SELECT count FROM sightings"))


@pytest.mark.parametrize("seed", range(24))
def test_any_editing_equals_learning_the_final_text_once(everyday, session, path, tmp_path, seed):
    random, is_all_typed = Random(seed), seed % 2
    earlier = some_text(random) + some_text(random)
    session.learn(earlier)
    draft, characters, past, future = Draft(session), [], [], []
    for _ in range(40):
        step = random.choice(["type"] * 5 + ["delete", "undo", "undo", "redo", "paste", "pause"])
        if step in ("undo", "redo"):
            source, target = (past, future) if step == "undo" else (future, past)
            if source:
                target.append(characters)
                characters = source.pop()
                draft.edit(0, len(draft.text), text_of(characters), step)
        elif step == "pause":
            session.paused = not (session.paused or is_all_typed)
        else:
            start = random.choice([len(characters), random.randint(0, len(characters))])
            end = min(start + random.choice([0, 0, 1, 9]), len(characters))
            text = "" if step == "delete" else some_text(random)
            origin = "pasted" if step == "paste" and not is_all_typed else "typed"
            new = [(character, origin == "typed" and not session.paused) for character in text]
            past, future = [*past, characters], []
            characters = characters[:start] + new + characters[end:]
            draft.edit(start, end, text, origin)
        if random.random() < 0.5:
            draft.save()
            session.suggest("the ")
    draft.save()

    with everyday.session(tmp_path / "once.db") as once:
        once.learn(earlier)
        if is_all_typed:
            once.learn(text_of(characters))
        else:
            counts = TextCounts(text_of(characters), typed_spans(characters))
            once.relearn(counts, Receipt(), once.state())
        assert contents(session.export()) == contents(once.export())
        assert hashed_counts(path) == hashed_counts(tmp_path / "once.db")
        for text in ["", "the ", "cat is ", "bl", "zo"]:
            ours, theirs = session.suggest(text, 5), once.suggest(text, 5)
            assert [s.probability for s in ours] == pytest.approx([s.probability for s in theirs])
        for word in ("blorft", "zorp"):
            is_learned = word in once.export().lower()
            assert (word.encode() in path.read_bytes().lower()) == is_learned


def test_a_secret_is_withheld_however_it_got_there(draft, path):
    add(draft, "My password is sunflowr.\n")
    replace(draft, "r.\n", "er.\n")
    add(draft, "My password is:\nkitchen\n")
    add(draft, "PIN: ", "pasted")
    add(draft, "garden\nmorning\n")
    assert b"morning" in path.read_bytes()
    replace(draft, "morning", "Wifi password\nmorning")
    for secret in (b"sunflow", b"kitchen", b"garden", b"morning"):
        assert secret not in path.read_bytes()


def test_a_corrected_slip_leaves_nothing(draft, session, path):
    add(draft, "See you tommorow. " * 3)
    assert session.suggest("see you tomm")[0].word == "tommorow"
    for _ in range(3):
        replace(draft, "tommorow", "tomorrow")
    assert counted(session) == {"see": 3, "you": 3, "tomorrow": 3}
    assert "tommorow" not in [one.word for one in session.suggest("see you tomm", 9)]
    assert b"tommorow" not in path.read_bytes()
    assert hashed_counts(path) == []


def test_finishing_keeps_a_text_and_undo_reopens_it(draft, session):
    add(draft, "red cat")
    draft.finish()
    replace(draft, "", "red cat", "undo")
    replace(draft, "red cat", "", "redo")
    assert counted(session) == {"red": 1, "cat": 1}
    replace(draft, "", "red cat", "undo")
    replace(draft, "cat", "dog")
    assert counted(session) == {"red": 1, "dog": 1}


def test_unreported_edits_take_back_and_add_nothing(draft, session):
    add(draft, "red cat and old dog sleep")
    draft.reset("cat and new old dog")
    draft.save()
    assert counted(session) == dict.fromkeys(["cat", "and", "old", "dog"], 1)


def test_what_was_forgotten_or_wiped_stays_away(draft, session):
    add(draft, "red cat ")
    session.forget("cat")
    add(draft, "dog ")
    assert "cat" not in session.export()
    session.wipe()
    add(draft, "red ")
    replace(draft, "red", "")
    assert counted(session) == {"red": 1}
    assert "dog" not in session.export()


def test_two_drafts_take_back_only_their_own(everyday, draft, session, path):
    with everyday.session(path) as second:
        other = Draft(second)
        add(draft, "cat blorft blorft ")
        add(other, "cat blorft ")
        assert counted(session) == {"blorft": 3, "cat": 2}
        replace(draft, draft.text, "")
        assert counted(session) == {"cat": 1}
        assert b"blorft" not in path.read_bytes()
        replace(other, other.text, "")
    assert (contents(session.export()), hashed_counts(path)) == (([], []), [])


def test_a_locked_file_loses_nothing_and_stops_no_suggestion(everyday, path):
    session = Session(everyday.engine, path, wait_seconds=0)
    with session, closing(sqlite3.connect(path)) as other:
        draft = Draft(session)
        expected = session.suggest("the ")
        session.paused = False
        other.execute("BEGIN EXCLUSIVE")
        draft.edit(0, 0, "red cat")
        with pytest.raises(NextwordError, match="locked"):
            draft.save()
        assert session.suggest("the ") == expected
        other.rollback()
        draft.save()
        assert counted(session) == {"red": 1, "cat": 1}


def test_positions(draft):
    assert [from_utf16("a🙂b", offset) for offset in (0, 1, 3, 4, 5)] == [0, 1, 2, 3, 4]
    with pytest.raises(NextwordError, match="does not fit"):
        draft.edit(0, 1, "")
