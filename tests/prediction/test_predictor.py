import multiprocessing
import re
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest
import reference
from hypothesis import given
from hypothesis import strategies as st

import nextword
from nextword import NextwordError
from nextword.candidates.source import Rescorer


def words(suggestions):
    return [suggestion.word for suggestion in suggestions]


@given(reference.corpora, reference.contexts, st.sampled_from(["", "a", "an", "b", "é"]))
def test_suggestions_are_the_best_words_with_their_shares(trained, lines, context, prefix):
    predictor = trained(lines, bits=32)
    stored = reference.stored_distribution(predictor.model, context)
    fitting = {w: p for w, p in stored.items() if w.isalpha() and w.startswith(prefix)}
    best = sorted(fitting, key=lambda word: (-fitting[word], word))[:3]
    suggestions = predictor.suggest(f"{context} {prefix}")[: len(best)]
    assert [word.lower() for word in words(suggestions)] == best
    assert [s.probability for s in suggestions] == pytest.approx(
        [fitting[word] / sum(fitting.values()) for word in best]
    )
    assert all(s.start == len(context) + 1 for s in suggestions)


def test_predict_takes_the_last_word_as_finished(everyday):
    assert words(everyday.predict("thank you for")) == words(everyday.suggest("thank you for "))
    assert {s.start for s in everyday.predict("thank you for")} == {13}


def test_apostrophes_of_any_style_are_the_same(everyday):
    assert everyday.suggest("we can't ") == everyday.suggest("we can’t ")


@pytest.mark.parametrize(
    ("text", "pattern"),
    [
        ("Wh", "Wh[a-z']+"),
        ("WH", "WH[A-Z']+"),
        ("It was late. ", "[A-Z][a-z']*"),
        ("THIS IS SO ", "[A-Z']+"),
        ("one\n", "[A-Z][a-z']*"),
        ("all over the USA ", "[A-Z]?[a-z']*"),
    ],
)
def test_case_follows_the_writer(everyday, text, pattern):
    found = words(everyday.suggest(text))
    assert len(found) == 3
    assert all(re.fullmatch(pattern, word) for word in found)


@pytest.mark.parametrize(
    ("text", "word"),
    [("in New ", "York"), ("at the White ", "House"), ("so i'", "I'm"), ("in my hou", "house")],
)
def test_usual_spellings_and_their_exceptions(everyday, text, word):
    assert word in words(everyday.suggest(text))


def test_spelling_is_learned_only_where_case_shows(trained):
    lines = ["We like Paris and the iPhone"] + ["we like paris", "WE LIKE PARIS", "Like it"] * 9
    predictor = trained(lines)
    assert [predictor.suggest(f"x {p}")[0].word for p in ("par", "lik", "iph")] == [
        "Paris",
        "like",
        "iPhone",
    ]


@pytest.mark.parametrize(
    ("line", "text", "result"),
    [
        ('she said "hello', 'she said "hel', 'she said "hello'),
        ("Die große Straße", "😀 die GROSSE straß", "😀 die GROSSE Straße"),
        ("Hyvää päivää", "ß hyvää pa\u0308i", "ß hyvää päivää"),
        ("Добрый вечер", "добрый Ве", "добрый Вечер"),
        ("well-known", "\ud83d well-kn", "\ud83d well-known"),
    ],
)
def test_taking_a_suggestion(trained, line, text, result):
    word, _, start = trained([line] * 2).suggest(text)[0]
    assert text[:start] + word == result


@pytest.mark.parametrize("text", ["100 ", '"Hi ', "😀", "", "zqxj vvkq ", " ", "\x00"])
def test_there_are_always_three_words(everyday, text):
    assert len(everyday.suggest(text)) == 3


@given(st.text() | st.text("ab .,@#1'-:/\n", max_size=8))
def test_only_distinct_words_are_offered(everyday, text):
    suggestions = everyday.suggest(text, k=20)
    assert len({word.casefold() for word in words(suggestions)}) == len(suggestions)
    assert all(re.fullmatch(r"#?[^\W\d_][\w']*|(\w\.)+\w?", word) for word in words(suggestions))
    assert sum(s.probability for s in suggestions) <= 1 + 1e-6


def test_a_long_text_is_read_from_its_end(trained):
    predictor = trained(reference.zipf_lines(300, 50))
    ending = "wb wc wb wd wb w"
    assert words(predictor.suggest("wc " * 400_000 + ending)) == words(predictor.suggest(ending))


def test_offensive_words_need_permission(trained, tmp_path):
    rude = ["fuck", "fuuuuck", "#fuckthis", "shit's"]
    trained([f"what the {word}" for word in [*rude, "fun", "class", "Scunthorpe"]], lang="en")

    def offered(**options):
        predictor = nextword.load(tmp_path / "model.nextword", **options)
        return set(words(predictor.predict("what the", 99) + predictor.suggest("the #", 99)))

    assert offered() == {"what", "the", "fun", "class", "Scunthorpe"}
    assert offered(allow_offensive=True) - offered() == set(rude)
    assert offered(allow=["Fuck"]) - offered() == {"fuck"}
    assert offered() - offered(block=["FUN"]) == {"fun"}


@pytest.mark.parametrize(("lang", "word"), [("de", "Scheiße"), ("fi", "vittu"), ("ru", "блять")])
def test_each_language_has_its_offensive_words(trained, lang, word):
    assert words(trained([f"aa {word}"], lang=lang).predict("aa")) == ["aa"]


def test_rank(everyday):
    ranked = everyday.rank("see you next", ["zqxj", "cat", "week", "cat", "cat of the week"])
    assert words(ranked)[:2] == ["week", "cat"]
    assert len(ranked) == 4
    assert sum(s.probability for s in ranked) == pytest.approx(1)
    assert everyday.rank("see you next", []) == []


@pytest.mark.parametrize(
    "call",
    [
        lambda p: p.suggest(None),
        lambda p: p.suggest("a", k=0),
        lambda p: p.predict("a", k=1.5),
        lambda p: p.rank("a", "week"),
    ],
)
def test_bad_arguments(everyday, call):
    with pytest.raises(NextwordError, match="must be"):
        call(everyday)


def test_threads_share_a_predictor(everyday, everyday_path):
    line = "The president said that we will not be able to do this again."
    texts = [line[:end] for end in range(len(line))] * 20
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(nextword.load(everyday_path).suggest, texts))
    assert found == list(map(everyday.suggest, texts))


def test_a_pickled_predictor_keeps_its_options(everyday_path):
    predictor = nextword.load(everyday_path, block=["to"], typos=False)
    texts = ["I would like ", "becuase", "see you tomo"]
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert list(pool.map(predictor.suggest, texts)) == list(map(predictor.suggest, texts))


def test_a_new_source_is_filtered_and_cased_like_any_other(everyday_path):
    class Rude(Rescorer):
        def best(self, cursor, count):
            return [("fuck", 0.5), ("blorft", 0.25), ("yaar", 0.25)][:count]

    predictor = nextword.load(everyday_path, block=["yaar"])
    predictor.source = Rude(predictor.source)
    assert predictor.suggest("Done. ") == [("Blorft", 1.0, 6)]


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("we ate a | of soup", "bowl"),
        ("we ate a | with cheese", "sandwich"),
        ("we ate a b|owl", "bowl"),
        ("we ate a b|lwo of soup", "bowl"),
        ("we ate a b|of soup", "bowl"),
        ("we ate a |", "bun"),
        ("we ate a |\nof soup", "bun"),
    ],
)
def test_the_text_after_the_cursor_counts(trained, text, word):
    meals = ["bun"] * 9 + ["bowl of soup", "sandwich with cheese"] * 3
    predictor, (before, after) = trained([f"we ate a {meal}" for meal in meals]), text.split("|")
    found = predictor.suggest(before, 99, after=after)
    assert found[0].word == word
    assert sum(suggestion.probability for suggestion in found) == pytest.approx(1, abs=0.01)


@given(st.text(max_size=20), st.text(max_size=20) | st.text("ab '.", max_size=6))
def test_any_text_may_follow_the_cursor(everyday, before, after):
    found = everyday.suggest(before, after=after)
    assert len({word.casefold() for word in words(found)}) == len(found)
    assert all(0 <= suggestion.probability <= 1 + 1e-9 for suggestion in found)


def test_an_apostrophe_that_closes_a_quotation_is_not_completed(everyday):
    assert everyday.suggest("he said 'thank you'")[0].start == len("he said 'thank you'")
    assert everyday.suggest("he said 'yes' and you'")[0].word.startswith("you'")
