import functools
import unicodedata

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nextword
from nextword.candidates.typos.letters import letter_tree, letters_of
from nextword.candidates.typos.search import ONE_EDIT, Chances, find_readings
from nextword.text.strings import Strings
from nextword.text.tokenizer import MARKERS

CHANCES = Chances(mark=0.9, doubling=0.7, swap=0.5, vowel=0.3, missing=0.2, extra=0.1, wrong=0.05)
spellings = st.text("abeé'я", min_size=1, max_size=5)


def words(suggestions):
    return [suggestion.word for suggestion in suggestions]


@functools.cache
def plain_chance(typed, word, left, previous=""):
    """The likeliest way in which someone who means to begin `word` types `typed`."""
    if left < 0 or not typed:
        return float(left >= 0)
    own, meant, vowels = typed[0], word[:1], set("aeя")

    def then(chance, cost, typed_letters, word_letters):
        last = typed[:typed_letters][-1:] or previous
        return chance * plain_chance(typed[typed_letters:], word[word_letters:], left - cost, last)

    if own == previous:
        ways = [then(CHANCES.doubling, 1, 1, 0)]
    else:
        ways = [then(CHANCES.vowel if own in vowels else CHANCES.extra, 2, 1, 0)]
    if not word:
        return ways[0]
    if own in (meant, unicodedata.normalize("NFD", meant)[0]):
        ways.append(then(1 if own == meant else CHANCES.mark, 0, 1, 1))
    else:
        ways.append(then(CHANCES.vowel if {own, meant} <= vowels else CHANCES.wrong, 2, 1, 1))
    if meant in ("'", previous):
        ways.append(
            then(CHANCES.mark, 0, 0, 1) if meant == "'" else then(CHANCES.doubling, 1, 0, 1)
        )
    else:
        ways.append(then(CHANCES.vowel if meant in vowels else CHANCES.missing, 2, 0, 1))
    if len(typed) > 1 and typed[1] != own and word[:2] == typed[1] + own:
        ways.append(then(CHANCES.swap, 2, 2, 2))
    return max(ways)


@settings(max_examples=300)
@given(st.sets(spellings, min_size=1, max_size=25), spellings, st.integers(0, ONE_EDIT))
def test_the_walk_agrees_with_a_scan_of_the_vocabulary(vocabulary, typed, allowance):
    listed = [*MARKERS, *sorted(vocabulary)]
    sums = np.cumsum([0.0] + [float(word in vocabulary) for word in listed])
    tree, found = letter_tree(Strings.of(listed), sums), np.zeros(len(listed))
    for first, stop, chance, is_word in find_readings(
        tree, CHANCES, letters_of(typed), allowance, 0.0
    ):
        found[first:stop] = np.maximum(found[first:stop], chance)
        assert not is_word or all(word.startswith(listed[first]) for word in listed[first:stop])
    expected = [plain_chance(typed, word, allowance) for word in sorted(vocabulary)]
    assert found[len(MARKERS) :] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("theyre", "they're"),
        ("becuase", "because"),
        ("Becuase", "Because"),
        ("BECUASE", "BECAUSE"),
        ("i dont", "don't"),
        ("i think youre", "you're"),
        ("in teh", "the"),
        ("see you tommorow", "tomorrow"),
        ("pleeeaseeee", "please"),
        ("a xuestion", "question"),
        ("very improta", "important"),
    ],
)
def test_the_meant_word_comes_first(everyday, typed, meant):
    word, _, start = everyday.suggest(typed)[0]
    assert typed[:start] + word == typed.rpartition(" ")[0] + " " * (" " in typed) + meant


@pytest.mark.parametrize(
    ("line", "typed", "meant"),
    [
        ("a café", "a cafe", "café"),
        ("a café or a cafe or a cafeteria", "a cafe", "café"),
        ("hyvää päivää", "hyvaa paivaa", "päivää"),
        ("die Brücke", "die bruck", "Brücke"),
        ("добрый вечер", "добрый вчеер", "вечер"),
        ("ещё раз", "еще", "ещё"),
    ],
)
def test_accents_and_other_scripts(trained, line, typed, meant):
    assert meant in words(trained([line] * 2).suggest(typed))


def test_the_context_chooses_among_corrections(trained):
    predictor = trained(["ride a horse", "build my house"] * 3)
    assert predictor.suggest("ride a hoxse")[0].word == "horse"
    assert predictor.suggest("build my hoxse")[0].word == "house"


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("thansk for the ", "thanks for the "),
        ("plssss let me ", "please let me "),
        ("in the Untied ", "in the United "),
        ("in the unitde st", "in the united st"),
        ("one\nI wuold ", "one\nI would "),
    ],
)
def test_a_slip_in_the_context_changes_little(everyday, wrong, right):
    assert words(everyday.suggest(wrong))[0] == words(everyday.suggest(right))[0]


def test_an_unknown_last_word_is_matched_before_frequency_decides(trained, tmp_path):
    predictor = trained(["green apple", "yellow banana", "text me"] * 2 + ["a b", "c b", "d b"])
    for _ in range(2):  # The second answer is remembered.
        assert predictor.predict("yelow")[0].word == "banana"
        assert predictor.predict("grene")[0].word == "apple"
    assert predictor.rank("yelow", ["b", "banana"])[0].word == "banana"
    exact = nextword.load(tmp_path / "model.nextword", typos=False)
    assert exact.predict("yelow")[0].word == "b"
    assert exact.suggest("yelow") == []


def test_an_abbreviation_that_the_model_lacks_works_as_context(trained):
    predictor = trained(["thanks again", "people say"] * 2 + ["a b", "c b", "d b"], lang="en")
    assert [predictor.predict(short)[0].word for short in ("thx", "pplllll")] == ["again", "say"]


def test_a_tiny_model_corrects_only_where_it_has_nothing_better(trained):
    predictor = trained(["red fox runs", "red fix", "red box"])
    assert words(predictor.suggest("red fox")) == ["fox"]
    assert words(predictor.suggest("red rusn")) == ["runs"]
    assert predictor.suggest("red zzzz") == predictor.suggest("red 100") == []


@pytest.mark.parametrize(("wrong", "right"), [("teh", "the"), ("definately", "definitely")])
def test_a_misspelling_in_the_corpus_does_not_outrank_the_right_word(trained, wrong, right):
    predictor = trained([f"it is {right} one"] * 60 + [f"it is {wrong} one"] * 3)
    assert words(predictor.suggest(f"it is {wrong}")) == [right, wrong]


def test_exact_completions_keep_their_order(everyday, everyday_path):
    exact = nextword.load(everyday_path, typos=False)
    assert everyday.suggest("the gov") == exact.suggest("the gov")
    for text in ("a hosp", "we wel", "its", "the cate", "an ill"):
        own = words(exact.suggest(text, 9))
        kept = [word for word in words(everyday.suggest(text, 9)) if word in own]
        assert kept == own[: len(kept)] != []


@pytest.mark.parametrize("text", ["becuase", "the housr", "theyre", "a cate"])
def test_probabilities_sum_to_one_whatever_k(everyday, text):
    everything = everyday.suggest(text, 10_000)
    assert sum(found.probability for found in everything) == pytest.approx(1, abs=1e-3)
    assert everyday.suggest(text, 2) == everything[:2]


def test_no_correction_is_offensive(everyday):
    assert not {"shit", "fuck"} & {
        w for t in ("sihtt", "siht", "fcuk") for w in words(everyday.suggest(t))
    }


@pytest.mark.parametrize("text", ["a" * 5000, "ab" * 400, "aaabbb" * 9, "é\ud83d", "x'" * 30])
def test_odd_words_are_no_trouble(everyday, text):
    assert len(everyday.suggest(text)) <= 3
    assert len(everyday.predict(text)) == 3
