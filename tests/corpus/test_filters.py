import pickle

import pytest
from language_samples import SAMPLES, sample

import nextword
from nextword.corpus import Cleaning, Reading, open_corpus
from nextword.errors import NextwordError
from nextword.evaluation.perplexity import line_surprise


def text_of(corpus):
    return [b"".join(source.blocks()).decode() for source in corpus.sources]


@pytest.fixture
def train(tmp_path):
    """Train, and open the file afresh: what typing does must come from there."""

    def train(lines, **options):
        nextword.train(iter(lines), tmp_path / "m.nextword", lang="en", order=3, **options)
        return nextword.load(tmp_path / "m.nextword", allow_offensive=True)

    return train


def test_duplicates_go_across_sources_whichever_is_read_first(save, small_blocks):
    paths = [save("a.txt", "one\ntwo\none\n"), save("b.txt", "two \nthree\nOne\n")]
    corpus = open_corpus(paths, Reading(), Cleaning(drop_duplicates=True))
    assert b"".join(pickle.loads(pickle.dumps(corpus.sources[1])).blocks()) == b"three\nOne\n"
    assert text_of(corpus) == text_of(corpus) == ["one\ntwo\n", "three\nOne\n"]
    assert corpus.repairs() == {"duplicate lines dropped": 2}


def test_foreign_lines_go(save):
    own = sample("en") + "lol ok\nLovely weather, perfect picnic spot\n"
    path = save("a.txt", own + sample("de") + SAMPLES["fi"][0])
    corpus = open_corpus(path, Reading(lang="en"), Cleaning(drop_foreign=True))
    assert text_of(corpus) == [own]
    assert corpus.repairs() == {"foreign lines dropped": 4}


@pytest.mark.parametrize("option", ["drop_foreign", "drop_stop_words"])
def test_some_options_need_a_language(option, save):
    with pytest.raises(NextwordError, match="--lang"):
        open_corpus(save("a.txt", "red fox"), Reading(), Cleaning(**{option: True}))


@pytest.mark.parametrize("option", ["drop_profanity", "dictionary"])
def test_removing_a_word_never_joins_its_neighbours(option, train, save):
    dictionary = save("words.dic", "good/S\r\nDog\r\nbad\r\ncat\r\n")
    lines = ["good damn dog"] * 9 + ["good cat", "bad dog"]
    predictor = train(lines, **{option: dictionary if option == "dictionary" else True})
    assert predictor.predict("good", k=1)[0].word == "cat"
    assert predictor.predict("good damn", k=1)[0].word == "dog"
    assert "damn" not in predictor.model.vocabulary.words.tolist()


@pytest.mark.parametrize(
    ("option", "typed", "same_as"),
    [
        ("drop_punctuation", "salt, and; ", "salt and "),
        ("ampersand_as_and", "salt & p", "salt and p"),
        ("split_sentences", "It was late. salt ", "salt "),
        ("merge_misspellings", "salt and pepepr ", "salt and pepper "),
    ],
)
def test_typing_cleans_as_training_did(option, typed, same_as, train):
    lines = ["salt and pepper mill"] * 60 + ["rock and roll", "sea salt pie", "pepepr pot"]

    def offers(predictor, text):
        return [(word, probability) for word, probability, _ in predictor.suggest(text)]

    plain = train(lines)
    assert offers(plain, typed) != offers(plain, same_as)
    predictor = train(lines, **{option: True})
    assert offers(predictor, typed) == offers(predictor, same_as)
    assert predictor.model.describe()["cleaning"] == {option: True}


def test_ranking_and_perplexity_clean_too(train):
    predictor = train(["salt and pepper mill", "rock and roll"], drop_punctuation=True)
    first, second = predictor.rank("salt", ["and pepper", "and, pepper"])
    assert first.probability == second.probability
    plain, marked = line_surprise(predictor.model, ["rock and roll", "rock, and roll!"])
    assert plain.tolist() == marked.tolist()


def test_a_word_after_a_dropped_stop_does_not_teach_its_case(train):
    predictor = train(
        ["It rained. However we left"] * 5 + ["We did, however"], drop_punctuation=True
    )
    assert predictor.suggest("we how", k=1)[0].word == "however"
