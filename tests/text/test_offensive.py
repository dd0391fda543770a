import itertools
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nextword.text.characters import fold
from nextword.text.offensive import (
    FILTERED_LANGUAGES,
    are_offensive,
    has_offensive_list,
    has_offensive_phrase,
    is_offensive,
)
from nextword.text.stopwords import stop_words
from nextword.text.strings import Strings
from nextword.text.tokenizer import tokenize
from nextword.text.wordlists import sections, spell_out
from nextword.text.wordpatterns import WordPatterns

OFFENSIVE = {
    "en": "fucking shits damn dick shitt biitch fuuuuck niggga #holyshit #shit sh1t b00bs dick69 "
    "shit's shit'll my_ass cuntface whorehouse faggs asssss #killyourself douchebaggery",
    "de": "Scheiße Scheisse Arschlöcher fuck Hundescheiße #fickdichberlin verarscht Fotzen "
    "Lobbynutten Wixxer Negerjunge verpissen Pisswetter",
    "fi": "vittu paskaa shit kisavitutus ihmispaskaa neekereistä #saatanan kermaperseeksi viiittu",
    "ru": "блядь заебал ёбаный fuck нахуя долбоёбы пиздец сууука обосраться",
    "fr": "merde putain l'enculé connard t'emmerde con salopes",
    "es": "mierda puta gilipollas coño",
    "it": "cazzo vaffanculo stronzo",
    "pt": "caralho porra foder",
}
ORDINARY = {
    "en": "god gay kill class hell Scunthorpe assess as cocktail Dickens Hancock Niger Nigeria "
    "niggardly Shiite shiitake Matsushita Bonner woop scrap title shoes 45s A55 Fukushima con",
    "de": "dick Ass Schwanz Vögeln Marsch Heimmarsch Nachbarschaft Haarschnitt Sparschwein "
    "Mittagshitze Fagott Schwarzenegger Tischlampe",
    "fi": "kuusi kuusta perhe pillit sovittu tarvittu kustannus Persia persikka pussi mielikuvitus "
    "kunta kuuntelen",
    "ru": "хлеб небо рубля сук требовать страха употреблять художник Херсон",
    "fr": "tard retard baisse douche calcul député",
    "es": "computadora disputa negro",
    "it": "spazzatura cazzuola",
    "pt": "computador disputa",
}


def withheld(words, language):
    return [word for word in words.split() if is_offensive(fold(word), language)]


@pytest.mark.parametrize("language", FILTERED_LANGUAGES)
def test_profanity_is_withheld_and_ordinary_words_are_not(language):
    assert has_offensive_list(language)
    assert withheld(OFFENSIVE[language], language) == OFFENSIVE[language].split()
    assert withheld(ORDINARY[language], language) == []
    assert withheld(" ".join(stop_words(language)), language) == []


@pytest.mark.parametrize("language", FILTERED_LANGUAGES)
def test_a_model_without_a_language_withholds_what_each_list_does(language):
    lists = sections(f"offensive.{language}")
    listed = spell_out([*lists["offensive"], *lists.get("ordinary in another language", [])])
    words = " ".join(pattern.strip("*") for pattern in listed)
    assert withheld(words, "") == withheld(words, language) == words.split()
    assert withheld(" ".join(stop_words(language)), "") == []


def test_a_language_without_a_list_keeps_its_own_words():
    assert not has_offensive_list("sv")
    assert len(withheld("fuck vittu блядь Arschloch", "sv")) == 4
    assert withheld("slut fick dick negro puss", "sv") + withheld("negeren huren", "nl") == []


def plain_match(patterns, exceptions, word):
    """Match by regular expressions, at every pair of places that starts and ends a run."""
    text = re.sub(" +", " ", " " + re.sub("[#']", " ", word) + " ")
    cuts = [at for at in range(len(text) + 1) if text[at - 1 : at] != text[at : at + 1]]

    def letters_of(pattern, is_exception):
        edged = f" {pattern} ".replace(" *", "").replace("* ", "")
        runs = [(letter, len([*run]) > 1) for letter, run in itertools.groupby(edged)]
        regex = "".join(
            letter + ("{2,}" if doubled else "" if is_exception and 0 < n < len(runs) - 1 else "+")
            for n, (letter, doubled) in enumerate(runs)
        )
        spans = itertools.combinations(cuts, 2)
        matched = (range(*span) for span in spans if re.fullmatch(regex, text[slice(*span)]))
        return [{at for at in span if text[at] != " "} for span in matched]

    excused = set().union(*(found for x in exceptions for found in letters_of(x, True)))
    return any(not found & excused for p in patterns for found in letters_of(p, False))


STAR = st.sampled_from(["", "*"])
PATTERNS = st.lists(st.tuples(STAR, st.text("abя", min_size=2, max_size=4), STAR).map("".join))


@given(PATTERNS, PATTERNS, st.lists(st.text("aabbяz#'字", max_size=8), min_size=20))
def test_patterns_match_as_regular_expressions_do(patterns, exceptions, words):
    matcher = WordPatterns(patterns, exceptions)
    expected = [plain_match(patterns, exceptions, word) for word in words]
    assert matcher.match_each(Strings.of(words)).tolist() == expected
    assert [matcher.match(word) for word in words] == expected


def test_a_vocabulary_is_judged_as_its_words_are():
    words = fold(f"{OFFENSIVE['en']} {ORDINARY['en']}").split()
    flags = are_offensive(Strings.of(words), "en")
    assert flags.tolist() == [is_offensive(word, "en") for word in words]


def test_a_phrase_is_found_anywhere_in_a_run_of_tokens():
    assert has_offensive_phrase(tokenize("go kill yourself now"), "en")
    assert has_offensive_phrase(["<s>", "kill", "him"], "en")
    assert not has_offensive_phrase(tokenize("kill time by myself"), "en")
    assert not has_offensive_phrase([], "en")


@pytest.mark.parametrize("language", FILTERED_LANGUAGES)
def test_the_lists_hold_no_slips_of_notation(language):
    for lines in sections(f"offensive.{language}").values():
        for pattern in spell_out(lines):
            assert re.fullmatch(r"\*?[^\W\d_]{2,30}\*?", pattern)
    phrases = [
        line for lines in sections(f"offensive.{language}.phrases").values() for line in lines
    ]
    defined = {line.split()[0] for line in phrases if " = " in line}
    assert set(re.findall(r"@\w+", " ".join(phrases))) == defined
