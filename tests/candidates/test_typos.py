import pytest

import nextword

OPENINGS = ["", "so", "ok", "oh", "ja", "no", "hm", "and", "but", "now", "well", "ist"]


def words(suggestions):
    return [suggestion.word for suggestion in suggestions]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("theyre", "they're"),
        ("becuase", "because"),
        ("Becuase", "Because"),
        ("BECUASE", "BECAUSE"),
        ("i dont", "don't"),
        ("i cant", "can't"),
        ("i think youre", "you're"),
        ("in teh", "the"),
        ("see you tommorow", "tomorrow"),
        ("pleeeaseeee", "please"),
        ("a xuestion", "question"),
        ("very improta", "important"),
        ("nessasary", "necessary"),
        ("wensday", "Wednesday"),
        ("becuz", "because"),
        ("I need a skool", "school"),
        ("I was laffing", "laughing"),
        ("I lpvw", "love"),
        ("I want togo", "to go"),
        ("whatareyou", "what are you"),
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


@pytest.mark.parametrize(
    ("wrong", "right"), [("teh", "the"), ("definately", "definitely"), ("alot", "a lot")]
)
def test_a_misspelling_in_the_corpus_is_not_offered(trained, wrong, right):
    lines = [f"{opening} {right} here" for opening in OPENINGS] * 3
    predictor = trained([*lines, *[f"it is {wrong} one"] * 3], lang="en")
    for length in range(len(wrong) + 1):
        assert wrong not in words(predictor.suggest(f"it is {wrong[:length]}", 20))
    assert words(predictor.suggest(f"it is {wrong}"))[0] == right


@pytest.mark.parametrize(("rare", "common"), [("causal", "casual"), ("Micheal", "Michael")])
def test_a_rare_word_or_name_beside_a_common_one_is_kept(trained, rare, common):
    lines = [f"{opening} {common} here" for opening in OPENINGS]
    predictor = trained([*lines * 3, f"it is {rare} one"], lang="en")
    assert rare in words(predictor.suggest(f"it is {rare[:-1]}"))


def test_an_umlaut_that_is_spelled_out_is_mended(trained):
    lines = [f"{opening} für dich" for opening in OPENINGS]
    predictor = trained([*lines, *["das ist fuer dich", "ein Feuer"] * 2], lang="de")
    for typed in ("fue", "fuer"):
        assert words(predictor.suggest(f"das ist {typed}"))[0] == "für"
        assert "fuer" not in words(predictor.suggest(f"das ist {typed}"))


@pytest.mark.parametrize(
    ("language", "word", "typed"),
    [("de", "zeitung", "teutung"), ("ru", "работа", "оабоиа"), ("fi", "huomenna", "hyomenma")],
)
def test_two_neighbouring_keys_on_each_keyboard(trained, language, word, typed):
    assert words(trained([f"x {word} y"] * 2, lang=language).suggest(f"x {typed}"))[0] == word


@pytest.mark.parametrize(
    ("text", "meant"), [("see you to morrow", "see you tomorrow"), ("Bec ause", "Because")]
)
def test_a_stray_space_is_taken_out(everyday, text, meant):
    for word, _, start in (everyday.suggest(text)[0], everyday.correct(text + " ")):
        assert text[:start] + word == meant


def test_a_joined_word_is_filtered_in_its_own_context(everyday_path):
    predictor = nextword.load(everyday_path, block=["you tomorrow"])
    assert "tomorrow" not in words(predictor.suggest("see you to morrow"))
    assert predictor.correct("see you to morrow") is None


@pytest.mark.parametrize("typed", ["Siobahn", "siobahn", "Sioban", "Soibh"])
def test_the_users_own_words_are_found_too(everyday, typed):
    with everyday.session() as session:
        assert "Siobhan" not in words(session.suggest(f"call {typed}"))
        session.add("Siobhan")
        assert words(session.suggest(f"call {typed}"))[0] == "Siobhan"
        session.forget("Siobhan")
        assert "Siobhan" not in words(session.suggest(f"call {typed}"))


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
