import pytest
from language_samples import SAMPLES, sample

from nextword.text.language import language_of

DUTCH = """Gisteren ben ik met mijn zus naar de markt in het oude centrum gegaan, want we hadden
geen groente meer in huis. Het was erg druk en de zon scheen de hele ochtend. We kochten appels,
wortels, kaas en een grote bos bloemen voor onze moeder. Daarna dronken we koffie op een terras bij
de gracht, waar een man vrolijke liedjes speelde. Toen het begon te regenen, fietsten we snel terug
en maakten samen soep. Volgende week willen we weer gaan, als het droog is."""


@pytest.mark.parametrize("language", SAMPLES)
def test_listed_languages_are_told_from_a_few_lines(language):
    assert language_of(sample(language)) == language


def test_another_language_is_not_taken_for_a_listed_one():
    assert language_of(DUTCH) == "nl"


@pytest.mark.parametrize("text", ["", "123 456", "red fox runs", "a b c d " * 100])
def test_too_little_gives_no_language(text):
    assert language_of(text) == ""
