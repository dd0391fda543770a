import itertools
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference import permits

import nextword
from nextword import NextwordError
from nextword.prediction.session import MAX_LEARNED_CHARACTERS
from nextword.text.emoji import EMOJI


def words(suggestions):
    return [suggestion.word for suggestion in suggestions]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "me.db"


@pytest.fixture
def session(everyday, path):
    with everyday.session(path) as opened:
        yield opened


def test_without_a_file_nothing_is_learned_or_written(everyday, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with everyday.session() as session:
        session.learn("the blorft " * 9)
        assert session.suggest("the bl") == everyday.suggest("the bl")
        first, *others = words(everyday.suggest("the bl", 4))
        session.block(first)
        assert words(session.suggest("the bl")) == others
    assert not list(tmp_path.iterdir())


def test_a_secret_is_neither_offered_nor_stored(everyday, session, path):
    session.learn("pin is qx7zz9\n" + "try qx7zz9\n" * 9)
    with everyday.session(path) as restarted:
        assert "qx7zz9" not in words(restarted.suggest("qx"))
    assert b"qx7" not in path.read_bytes()


def test_one_typo_and_one_capital_teach_nothing(session, path):
    session.learn("Welcome teh guests")
    assert session.suggest("we wel")[0].word == "welcome"
    assert "teh" not in words(session.suggest("te") + session.suggest("Welcome te"))
    assert b"teh" not in path.read_bytes()


def test_a_misspelling_that_the_model_has_needs_sightings_too(trained, path):
    others = map("".join, itertools.product("bcdfgklmnprsv", repeat=4))
    lines = [f"{word} the cat" for word in others] + ["teh cat"]
    predictor = trained(lines, order=2, min_count=1, ranker=False)
    assert "teh" in predictor.model.vocabulary.words.tolist()
    with predictor.session(path) as session:
        session.learn("teh cat")
        assert [entry.word for entry in session.words()] == ["cat"]


def test_learning_and_forgetting_outlast_a_restart(everyday, session, path):
    for _ in range(4):
        session.learn("feed the blorft quietly")
    with everyday.session(path) as restarted:
        assert "blorft" in [entry.word for entry in restarted.words()]
        assert restarted.suggest("a blo")[0].word == "blorft"
        assert restarted.predict("Feed the")[0].word == "blorft"
        assert restarted.predict("my blorft")[0].word == "quietly"
        restarted.forget("blorft")
    assert "blorft" not in session.export()
    assert "blorft" not in words(session.suggest("feed the blo"))
    assert b"blorft" not in path.read_bytes()


def test_a_session_ranks_and_is_evaluated_with_the_users_words(everyday, session):
    line, choices = "feed the blorft quietly", ["dog", "blorft", "blorft quietly"]
    assert session.rank("feed the", choices) == everyday.rank("feed the", choices)
    session.learn(f"{line}\n" * 4)
    assert everyday.rank("feed the", choices)[0].word == "dog"
    assert session.rank("feed the", choices)[0].word == "blorft"
    plain, own = (nextword.evaluate(one, iter([line]))["mean"] for one in (everyday, session))
    assert own["saved"] > plain["saved"] + 10


def test_a_phrase_is_learned_at_once(everyday, session):
    assert "kitchen" not in words(everyday.predict("see you in the"))
    session.learn("See you in the kitchen.")
    assert "kitchen" in words(session.predict("see you in the"))
    assert "kitchen" not in words(everyday.predict("see you in the"))


def test_an_emoji_that_is_typed_again_and_again_is_offered_whole(session):
    session.learn("thank you 👩🏽‍💻\n" * 2)
    assert "👩🏽‍💻" not in words(session.suggest("thank you "))
    session.learn("thank you 👩🏽‍💻 bye\n" * 2)
    assert "👩🏽‍💻" in words(session.suggest("thank you "))
    assert "bye" in words(session.suggest("ok 👩🏽‍💻 "))


def test_the_users_choice_wins(session):
    session.learn("oh damn " * 9)
    assert "damn" not in words(session.suggest("oh dam"))
    session.add("damn")
    session.add("yaar")
    assert session.suggest("dam")[0].word == "damn"
    assert session.suggest("yaa")[0].word == "yaar"
    session.block("yaar")
    assert "yaar" not in words(session.suggest("yaa"))
    session.add("yaar")
    assert session.suggest("Yaa")[0].word == "Yaar"


def test_an_added_word_stays_out_of_the_way(everyday, session):
    session.add("yaar")
    for text in ["", "thank ", "I think "]:
        assert words(session.suggest(text)) == words(everyday.suggest(text))


def test_a_word_that_the_owner_blocks_cannot_be_added(everyday_path):
    with nextword.load(everyday_path, block=["yaar"]).session() as session:
        session.add("yaar")
        assert "yaar" not in words(session.suggest("yaa"))


def test_a_block_covers_corrections_and_is_lifted_by_forgetting(session):
    session.block("Because")
    assert "because" not in words(session.suggest("becuase") + session.suggest("beca"))
    session.forget("because")
    assert session.suggest("becuase")[0].word == "because"


def test_pause_and_wipe(everyday, session, path):
    session.learn("blorft " * 3)
    session.paused = True
    with everyday.session(path) as restarted:
        assert restarted.paused
        restarted.learn("blorft " * 3)
    assert [entry.count for entry in session.words()] == [3]
    assert session.suggest("blor")[0].word == "blorft"
    session.wipe()
    assert session.suggest("blor") == everyday.suggest("blor")


def test_sessions_share_nothing(everyday, session, tmp_path):
    session.learn("blorft " * 3)
    with everyday.session(tmp_path / "other.db") as other:
        assert "blorft" not in words(other.suggest("blor") + everyday.suggest("blor"))


@pytest.mark.parametrize("text", ["", "red ", "red f", "red fo", "bl", "zz"])
def test_probabilities_sum_to_one_over_all_that_can_be_offered(trained, path, text):
    with trained(["red fox runs", "red fig falls", "red fan"]).session(path) as session:
        session.learn("red foal blorft\n" * 3 + "red fox")
        session.block("fan")
        shares = [found.probability for found in session.suggest(text, 99)]
    assert shares == sorted(shares, reverse=True)
    assert sum(shares) == pytest.approx(0 if text == "zz" else 1)


@given(st.text() | st.text("ab1 .'#\n", max_size=12))
def test_any_text_can_be_learned_and_only_words_come_back(everyday, session, text):
    session.learn(text * 3)
    found = session.suggest(text, 5)
    assert len({word.casefold() for word in words(found)}) == len(found)
    assert all(permits(everyday.word_filter, one) or EMOJI.fullmatch(one) for one in words(found))
    assert sum(suggestion.probability for suggestion in found) <= 1 + 1e-6


def test_learning_bit_by_bit_equals_reading_the_file(everyday, session, path):
    for line in ["red fox runs", "red fox sleeps", "a red fox runs far"]:
        session.learn(line)
        session.suggest("red fox ")
    with everyday.session(path) as restarted:
        assert session.suggest("red fox ") == restarted.suggest("red fox ")


def test_threads_share_a_session(session):
    def use(_):
        session.learn("red fox")
        return session.suggest("red f")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(use, range(20)))
    assert [entry.count for entry in session.words()] == [20, 20]


def test_too_long_a_text_and_a_closed_session(session):
    with pytest.raises(NextwordError, match="in parts"):
        session.learn("a" * (MAX_LEARNED_CHARACTERS + 1))
    session.close()
    with pytest.raises(NextwordError, match="new session"):
        session.learn("more")


def test_words_that_were_passed_over(everyday):
    with everyday.session(skip_passed=True) as session:
        offered = [words(session.suggest(text)) for text in ("I ", "I t", "I th")]
        assert len({word for three in offered for word in three}) == 9
        assert words(session.suggest("I th")) == offered[2]
        assert words(session.suggest("I t")) == offered[1]
        assert session.suggest("we th") == everyday.suggest("we th")
    with everyday.session() as session:
        session.suggest("I t")
        assert session.suggest("I th") == everyday.suggest("I th")
