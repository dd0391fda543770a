"""Words as people write them, in many languages and scripts."""

import pytest

import nextword
from nextword.formats.arpa_export import export_arpa
from nextword.text.cleaning import as_plain_text

GERMAN = ["Wir trinken in Maßen.", "Die Massen jubeln.", "Die Massen gehen."]
FRENCH = ["Nous aimons cette école.", "Je vois l'arbre."]
TURKISH = ["Bu bilgi bizim için önemli.", "Ben İstanbul gördüm.", "Işık var, ışık yok."]
DUTCH = ["Wij gaan naar IJsland.", "Ik eet ijs."]
ENGLISH = [
    "We saw O'Brien and his iPhone at my parents house.",
    "We say thanks to NASA for the H1N1 test and the dog.",
    "Ask the mgmt. of the firm.",
    "It was late. We left.",
    "We meet at 3 p.m. today in the U.S. with a Ph.D. student.",
]


def words(suggestions):
    return [suggestion.word for suggestion in suggestions]


@pytest.mark.parametrize(
    ("lines", "firsts"),
    [
        (GERMAN, {"Wir trinken in Maß": "Maßen", "Die Mass": "Massen"}),
        (["Die große Straße", "DIE STRASSE"], {"die Stras": "Straße", "die STRASS": "STRASSE"}),
        (TURKISH, {"BU BİL": "BİLGİ", "is": "İstanbul", "Var. iç": "İçin", "var, ış": "ışık"}),
        (TURKISH[:1], {"BU BİL": "BİLGİ", "BU BİLGİ ": "BİZİM"}),
        (DUTCH, {"Wij gaan naar IJ": "IJsland", "Ik eet Ij": "IJs"}),
        (["Ο δρόμος είναι καλός."], {"Ο ΔΡΟ": "ΔΡΟΜΟΣ", "Ο ΔΡΟΜΟΣ ": "ΕΙΝΑΙ", "δρομ": "δρόμος"}),
        (FRENCH, {"Je vois l'éco": "l'école", "D’éco": "D'école", "Je vois l'": "l'arbre"}),
        (["Vaig al col·legi cada dia."], {"Vaig al co": "col·legi", "al col·": "col·legi"}),
        (["من می\u200cخواهم بروم"], {"من می\u200cخ": "می\u200cخواهم", "میخ": "می\u200cخواهم"}),
        (["من میخواهم بروم"], {"من می\u200cخ": "می\u200cخواهم"}),
        (["هذا كتاب جميل"], {"هذا كِتَ": "كتاب", "هذا كِتَاب ": "جميل"}),
        (["זֶה סֵפֶר טוֹב"], {"זה ספ": "סֵפֶר"}),
        (["나는 학교에 간다", "과자"], {"나는 하": "학교에", "나는 ㅎ": "학교에", "고": "과자"}),
        (
            ENGLISH,
            {
                "O'B": "O'Brien",
                "THank": "Thanks",
                "the H1": "H1N1",
                "his IP": "iPhone",
                "to Nas": "NASA",
                "FI": "FIRM",
                "to NASA'": "NASA's",
                "It was late. th": "The",
                "It was late. 😀 wa": "Was",
                "It was late. ": "We",
                "It was late. 😀 ": "We",
                "Ask the mgmt. ": "of",
                "We meet at 3 ": "p.m.",
                "at 3 p.": "p.m.",
                "a Ph.D": "Ph.D.",
                "in the U.S. ": "with",
                "at my parents'": "parents'",
                "and the dog'": "dog's",
            },
        ),
    ],
    ids=range(14),
)
def test_the_first_suggestion(trained, lines, firsts):
    predictor = trained(lines * 3)
    assert {text: predictor.suggest(text)[0].word for text in firsts} == firsts


def test_an_abbreviation_does_not_split_a_sentence(trained):
    predictor = trained(ENGLISH * 3, split_sentences=True)
    assert predictor.model.vocabulary.abbreviations == {"mgmt"}
    assert predictor.suggest("Ask the mgmt. ")[0].word == "of"


def test_an_abbreviation_keeps_the_context_of_a_corpus_that_omits_its_dot(trained):
    predictor = trained(["Call our dept of health.", "Call me. We talk."] * 3)
    assert predictor.suggest("Call our dept. ")[0].word == "of"


def test_a_quote_around_one_word_is_no_possessive(trained):
    text = "We saw the 'dog'"
    assert trained(ENGLISH).suggest(text)[0].start == len(text)


def test_a_typed_mark_outweighs_any_frequency(trained):
    predictor = trained(["in Maßen"] + ["in Massen"] * 5000)
    assert predictor.suggest("in Maß")[0].word == "Maßen"


def test_words_that_are_alike_in_capitals_are_offered_once(trained):
    assert words(trained(GERMAN).suggest("DIE MASS")) == ["MASSEN"]


def test_exports_and_letters_are_spelled_as_the_corpus_is(trained, tmp_path):
    predictor = trained([*GERMAN, "Ο δρόμος"] * 3)
    export_arpa(predictor.model, tmp_path / "m.arpa")
    assert {"maßen", "massen", "δρόμος"} <= {*(tmp_path / "m.arpa").read_text("utf-8").split()}
    assert next(iter(predictor.letters("Wir trinken in Ma"))) == "ß"
    assert next(iter(predictor.letters("Ο δρόμο"))) == "ς"


def test_tokens_for_other_toolkits_are_spelled_as_the_corpus_is():
    tokens = as_plain_text("Işık İzmir, Maßen ΟΔΟΣ".encode(), "", tokens=True, language="tr")
    assert tokens.decode() == "ışık izmir , maßen οδος\n"


def test_the_users_own_words_take_apostrophes(everyday, trained):
    with everyday.session() as session:
        session.add("Zorvik")
        session.add("4077XY")
        assert session.suggest("I met Zorvik'")[0].word == "Zorvik's"
        assert session.suggest("zip 40")[0].word == "4077XY"
    with trained(FRENCH).session() as session:
        session.add("Ozmira")
        assert session.suggest("le livre d'Oz")[0].word == "d'Ozmira"


def test_a_blocked_word_does_not_return_with_an_apostrophe(trained, tmp_path):
    trained(FRENCH)
    predictor = nextword.load(tmp_path / "model.nextword", block=["école"], typos=False)
    assert predictor.suggest("Je vois l'éco") == []
    with predictor.session() as session:
        session.block("aimons")
        assert session.suggest("nous l'aim") == []


def test_an_offensive_word_is_withheld_with_either_spelling(trained):
    assert trained(["so eine Scheiße", "so eine Scheisse"], lang="de").suggest("eine Schei") == []


@pytest.mark.parametrize("line_break", ["\n", "\r\n", " \n  "])
@pytest.mark.parametrize("rest", ["", "h", "help "])
def test_a_line_break_inside_a_sentence_keeps_the_context(everyday, line_break, rest):
    text = f"Thank you for your{line_break}{rest}"
    found = everyday.suggest(text)
    assert words(found) == words(everyday.suggest(f"Thank you for your {rest}"))
    assert found[0].start == len(text) - (rest == "h")


@pytest.mark.parametrize("text", ["Hi Bob,\n", "Best regards\n", "It is late.\n", "for your\n\n"])
def test_other_line_breaks_start_anew(everyday, text):
    assert words(everyday.suggest(text)) == words(everyday.suggest(""))
