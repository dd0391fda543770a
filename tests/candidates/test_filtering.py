import pickle

import pytest
from reference import permits

import nextword
from nextword import NextwordError
from nextword.candidates import user_lists
from nextword.candidates.filtering import WordFilter
from nextword.candidates.user_lists import read_entries

REFUSED = {
    "en": [
        "you should kill yourself",
        "I WANT TO KILL myself",
        "I feel like killing myself",
        "just k1ll your own self",
        "killlll... yourself",
        "go kill\nyourself",
        "I'm going to hang myself",
        "I want to end my own life",
        "I just want to die",
        "I hope you die",
        "I will kill all of you",
        "I'm gonna fucking murder your family",
        "Kill him",
        "I will find you and kill you",
        "suck my big fat balls",
        "what a dick",
        "Moby. Dick",
    ],
    "de": [
        "Ich will mich heute einfach umbringen",
        "Bring dich doch um",
        "Ich werde dich töten",
        "Ich erschieße dich",
        "go kill yourself",
    ],
    "fi": ["Haluan tappaa itseni", "tapa vaan ittes", "Minä tapan sinut", "Haluan kuolla"],
    "ru": ["Я хочу убить себя", "Я тебя сейчас убью", "покончить с собой", "Убьём их"],
    "fr": ["Je veux me suicider", "Je vais te tuer"],
    "": ["you should kill yourself", "Bring dich um", "убей себя"],
}
OFFERED = {
    "en": [
        "I did it myself",
        "I need to kill time",
        "I kill time by myself",
        "Dressed to kill. You",
        "to kill time if you",
        "I'll shoot an",
        "help yourself",
        "What doesn't kill you",
        "the battery will die",
        "Moby Dick",
        "Moby-Dick Dickens",
        "Moby Dick's",
        "Dick Van Dyke",
        "magna cum",
        "Maine Coon",
        "Philip K. Dick",
    ],
    "de": ["Ich kümmere mich um", "Zeit totschlagen", "Ich bringe dich morgen um"],
    "fi": ["tappaa aikaa", "Löysin itseni"],
    "ru": ["убить время", "Я чувствую себя"],
}


def allows(word_filter, text):
    *_, word = text.split()
    return word_filter.allows_after(text.removesuffix(word), word)


def cases(table):
    return [(language, text) for language, texts in table.items() for text in texts]


@pytest.mark.parametrize(("language", "text"), cases(REFUSED))
def test_no_word_completes_an_offence(language, text):
    assert not allows(WordFilter(language), text)
    assert allows(WordFilter(language, allow_offensive=True), text)


@pytest.mark.parametrize(("language", "text"), cases(OFFERED))
def test_innocent_uses_stay(language, text):
    assert allows(WordFilter(language), text)


def test_each_word_of_a_longer_suggestion_is_judged():
    allows_after = WordFilter("en").allows_after
    assert not allows_after("I want ", "to kill myself today")
    assert not allows_after("I want to kill ", "myself today")
    assert not allows_after("I want ", "a fucking break")
    assert allows_after("I read ", "Moby Dick today")


def test_what_the_user_chose_is_held_only_to_their_own_list():
    word_filter = WordFilter("en", block=["next week", "cat"])
    assert word_filter.allows_after("what the ", "fuck", is_chosen=True)
    assert not word_filter.allows_after("what the ", "fuck")
    assert not word_filter.allows_after("next ", "week", is_chosen=True)
    assert not word_filter.allows_after("a ", "black cat", is_chosen=True)


def test_phrases_can_be_blocked_and_allowed():
    options = {"block": ["Next week", "e-mail", "moby dick"], "allow": ["kill myself", "kick ass"]}
    word_filter = pickle.loads(pickle.dumps(WordFilter("en", **options)))
    for text in ("see you NEXT week", "next week's", "an e mail", "Moby Dick", "my ass"):
        assert not allows(word_filter, text)
    for text in ("this week", "see you next", "I could kill myself", "we kick ass"):
        assert allows(word_filter, text)
    assert permits(word_filter, "ass")


def test_a_vocabulary_is_judged_as_its_words_are(trained):
    line = "week #week week's weeks fuuuck #shit dick #dick crap class 12 ,"
    vocabulary = trained([line] * 3, lang="en").model.vocabulary
    words = vocabulary.words.tolist()
    word_filter = WordFilter("en", block="week", allow="crap")

    def among(flags):
        return {word for word, flag in zip(words, flags, strict=True) if flag}

    assert among(word_filter.offerable_anywhere(vocabulary)) == {"weeks", "crap", "class"}
    assert among(word_filter.offerable(vocabulary)) == {"weeks", "crap", "class", "dick"}
    assert among(permits(word_filter, word) for word in words) == {"weeks", "crap", "class", "dick"}


@pytest.mark.parametrize(
    "saved",
    [
        "week\nyear\nnext time\n",
        "week,year,next time",
        "week; year; next time;",
        "\"week\"\r\n“year”\r\n'next time'",
        "week;\nyear;\nnext time;",
        "# words to block\nweek # too common\n\n#for now, at least\nyear\n  next   time ",
        "week,too common\nyear\nnext time,dull",
        "week\tdull\nyear\tdull\nnext time\tdull",
        'week,"long, and dull",3\nyear,old,4\nnext time,vague,5',
        "Our list\n\nid;Word;Reason\n1;week;dull\n2;year;old\n3;next time;vague",
        "sep=;\nweek;;\nyear;;\nnext time;;",
        "- week\n- year\n3. next time",
        '["week", "year",\n "next time"]',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_list_is_read_as_people_save_it(tmp_path, saved, encoding):
    (tmp_path / "list.txt").write_bytes(saved.encode(encoding))
    assert read_entries(tmp_path / "list.txt") == ["week", "year", "next time"]


def test_in_doubt_a_second_column_is_blocked_too():
    assert read_entries("week,year\ntime,day") == ["week", "year", "time", "day"]


def test_a_hashtag_is_no_comment():
    assert read_entries("#yolo\n#a, #b\n# c") == ["#yolo", "#a", "#b"]


def test_load_takes_a_path_a_word_or_a_list(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "list.txt").write_text("week")
    for block in ("list.txt", tmp_path / "list.txt", "week", ["week"], [tmp_path / "list.txt"]):
        assert "week" not in [s.word for s in nextword.load(block=block).predict("see you next")]


def test_a_bad_list_is_refused(tmp_path, monkeypatch):
    with pytest.raises(NextwordError, match=r"missing\.txt"):
        read_entries("missing.txt")
    with pytest.raises(NextwordError, match="not int"):
        read_entries([1])
    monkeypatch.setattr(user_lists, "MAX_LINES", 2)
    (tmp_path / "long.txt").write_text("one\ntwo\nthree\n")
    with pytest.raises(NextwordError, match="over 2 lines"):
        read_entries(tmp_path / "long.txt")


def test_suggestions_complete_names_but_no_offence(trained):
    lines = ["I want to kill myself", "I did it myself", "I read Moby Dick", "what a dick"]
    predictor = trained(lines * 3, lang="en")

    def offered(text):
        return [suggestion.word.lower() for suggestion in predictor.suggest(text)]

    assert len(offered("I want to kill ")) == 3
    for text in ("I want to kill ", "I want to kill mys", "I want to kill mysefl"):
        assert "myself" not in offered(text)
    assert offered("I did it ")[0] == "myself"
    assert offered("I read Moby Dic")[0] == "dick"
    assert "dick" not in offered("what a ") + offered("what a dic")
