import nextword
from nextword.web import hints


def test_the_hint_follows_the_models_cleaning_and_filter(trained, model_files):
    cleaned = trained(["the red fox runs"] * 3, lang="en", drop_stop_words=True)
    assert "ignores capitals and stop words" in hints.hint(cleaned)
    assert "offensive" in hints.hint(cleaned)
    assert "offensive" not in hints.hint(nextword.load(model_files["en"], allow_offensive=True))


def test_a_model_of_another_language_gives_its_own_examples(trained):
    assert hints.examples(trained(["bonne nuit"] * 3, lang="fr"))[0] == "Bonne nuit "


def test_the_hint_admits_that_a_language_has_no_list(trained):
    assert "no list of offensive words for Swedish" in hints.hint(trained(["god natt"], lang="sv"))
