import pytest

from nextword.personal import weights


@pytest.fixture
def session(everyday, tmp_path):
    with everyday.session(tmp_path / "me.db") as opened:
        opened.learn("we feed the walrus\n" * 5 + "we feed the whale\nthey saw the water\n")
        yield opened


@pytest.mark.parametrize("text", ["we feed the ", "we feed the w", "saw the wa", "hello th"])
def test_the_terms_that_are_fitted_add_up_to_the_scores(session, monkeypatch, text):
    monkeypatch.setattr(weights, "_LEAST_WEIGHT", 0)
    own, cursor = session._personal, session.cursor(text)
    own.refresh()
    found = session.engine.ngrams.best(cursor, 6)
    scores = {
        word: sum(amount * weights.factor(name, x) for name, (amount, x) in terms.items())
        for word, terms in own.terms(cursor, found, 3).items()
    }
    mixed = own.mix(cursor, found, 3)
    scale = mixed[0][1] / max(scores.values())
    assert [share for _, share in mixed] == pytest.approx(
        [scale * scores[x.lower()] for x, _ in mixed]
    )


def test_a_context_with_one_follower_weighs_more_than_one_with_many(session):
    session.learn("".join(f"we met the {word}\n" for word in ("cat", "dog", "man", "boy", "cow")))
    session.learn("we fed the cat\n" * 5)
    sure, open_ended = (session.suggest(f"we {verb} the ", 9) for verb in ("fed", "met"))
    five = sum(x.probability for x in open_ended if x.word in ("cat", "dog", "man", "boy", "cow"))
    assert sure[0].word == "cat"
    assert sure[0].probability > five
