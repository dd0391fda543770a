import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nextword.text.case import DEFAULT, rules_for
from nextword.text.characters import fold
from nextword.text.search_keys import LOOSE_LETTERS, search_key


@pytest.mark.parametrize(
    ("language", "word", "capitalised", "capitals"),
    [
        ("tr", "iyilik", "İyilik", "İYİLİK"),
        ("az", "ılıq", "Ilıq", "ILIQ"),
        ("nl", "ijzer", "IJzer", "IJZER"),
        ("en", "ijzer", "Ijzer", "IJZER"),
        ("el", "άνθρωπος", "Άνθρωπος", "ΑΝΘΡΩΠΟΣ"),
        ("", "μάιος", "Μάιος", "ΜΑΪΟΣ"),
        ("", "πρωτεΐνη", "Πρωτεΐνη", "ΠΡΩΤΕΪΝΗ"),
        ("", "ή", "Ή", "Ή"),
        ("fr", "été", "Été", "ÉTÉ"),
    ],
)
def test_case_follows_the_language(language, word, capitalised, capitals):
    rules = rules_for(language)
    assert (rules.capitalise(word), rules.upper(word)) == (capitalised, capitals)
    assert rules.lower(capitalised) == word


@pytest.mark.parametrize(
    ("typed", "word"),
    [
        ("mass", "Maßen"),
        ("IL", "ılık"),
        ("שָׁל", "שלום"),
        ("달", "닭"),
        ("닭", "달걀"),
        ("고", "과자"),
    ],
)
def test_the_key_of_a_beginning_begins_the_key_of_the_word(typed, word):
    assert search_key(word).startswith(search_key(typed))


@given(st.text(st.sampled_from("αάεέηήιίϊΐοόυύσς"), min_size=2, max_size=6))
def test_greek_capitals_have_the_key_of_their_word(word):
    assert search_key(DEFAULT.upper(word)) == search_key(word)


def test_only_loose_letters_have_a_key_of_their_own():
    letters = [fold(chr(code)) for code in range(0x2000)]
    assert all(
        re.search(f"[{LOOSE_LETTERS}]", letter)
        for letter in letters
        if search_key(letter) != fold(letter)
    )
