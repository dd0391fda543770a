import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nextword.text.cleaning import Cleaner, Cleaning, as_plain_text
from nextword.text.misspellings import find_corrections
from nextword.text.tokenizer import tokenize


def cleaned(text, language="en", **options):
    block = Cleaner(Cleaning(**options), language).clean(f"{text}\n".encode())
    return as_plain_text(block, "_").decode()[:-1]


@pytest.mark.parametrize(
    ("options", "text", "result"),
    [
        (
            {"drop_punctuation": True},
            "“Well, don’t re-do it!!!!!” 😀\nOK",
            "Well don’t re do it\nOK",
        ),
        ({"drop_numbers": True}, "pay 1,000.50 for 2nd 3 4 now", "pay _ for 2nd _ now"),
        ({"drop_urls": True}, "see http://a.example/?b&c, @ann or a@b.org.", "see _ , _ or _ ."),
        (
            {"drop_profanity": True},
            "a Damn good class in Scunthorpe",
            "a _ good class in Scunthorpe",
        ),
        ({"drop_profanity": True}, "oh #shit shiiiit no", "oh _ no"),
        ({"drop_stop_words": True}, "The cat isn’t on my mat", "_ cat _ mat"),
        ({"min_word_length": 3}, "an öl tin", "_ tin"),
        (
            {"ampersand_as_and": True},
            "salt&pepper & www.a.org/b&c",
            "salt and pepper and www.a.org/b&c",
        ),
        ({"ampersand_as_and": True, "language": "de"}, "Salz & Öl", "Salz und Öl"),
        ({"ampersand_as_and": True, "drop_stop_words": True}, "salt & oil", "salt _ oil"),
        (
            {"split_sentences": True},
            'Dr. Lee paid 5.12 at 3 p.m. today. "Why?" Nobody knows! fine... then',
            'Dr. Lee paid 5.12 at 3 p.m. today.\n"Why?"\nNobody knows!\nfine... then',
        ),
    ],
)
def test_each_option(options, text, result):
    assert cleaned(text, **options) == result


@settings(deadline=None)
@given(st.text("ab1 \n.,!'-&é😀", max_size=40))
def test_dropping_agrees_with_a_filter_over_the_tokens(text):
    cleaning = Cleaning(drop_punctuation=True, drop_numbers=True, min_word_length=2)
    expected = [
        "<unk>" if token == "<number>" or len(token) < 2 else token
        for token in tokenize(text)
        if any(map(str.isalnum, token))
    ]
    assert tokenize(Cleaner(cleaning, "en").clean_text(text)) == expected


def test_only_rare_slips_of_frequent_words_are_corrected():
    frequent = dict.fromkeys(["because", "Straße", "they're", "walker", "house", "really"], 200)
    slips = {"becuase": 2, "becase": 1, "strasße": 1, "theyre": 1, "reallyy": 1}
    others = {"walkers": 1, "horse": 1, "Hoause": 1, "realy": 40}
    corrections = find_corrections(frequent | slips | others)
    assert corrections == {
        "becuase": "because",
        "becase": "because",
        "strasße": "Straße",
        "theyre": "they're",
        "reallyy": "really",
    }
