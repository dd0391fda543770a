import unicodedata

import pytest

from nextword.text.offensive import offensive_words
from nextword.text.stopwords import stop_words


@pytest.mark.parametrize(
    ("language", "offensive", "ordinary"),
    [
        ("en", "fucking shits damn dick", "god gay kill class hell scunthorpe assess cocktail"),
        ("de", "Scheiße Arschlöcher fuck", "dick ass schwanz vögeln marsch"),
        ("fi", "vittu paskaa shit", "kuusi perhe pillit"),
        ("ru", "блядь заебал ёбаный fuck", "хлеб небо рубля сук"),
        ("sv", "fuck vittu блядь Arschloch", "slut fick dick negro"),
    ],
)
def test_profanity_is_listed_and_ordinary_words_are_not(language, offensive, ordinary):
    words = offensive_words(language)
    assert set(offensive.casefold().split()) <= words
    assert not words & set(ordinary.casefold().split())
    assert not words & stop_words(language)


@pytest.mark.parametrize("language", ["en", "de", "fi", "ru"])
def test_listed_words_are_in_matching_form(language):
    for word in offensive_words(language) | stop_words(language):
        assert word.replace("'", "").isalpha()
        assert word == unicodedata.normalize("NFC", word.casefold())
