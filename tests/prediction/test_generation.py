from collections import Counter
from itertools import islice

import pytest
import reference

import nextword


def test_the_seed_decides_the_text(everyday):
    first, again, other = (list(islice(nextword.generate(everyday, seed=s), 5)) for s in (1, 1, 2))
    assert first == again != other


def test_words_are_drawn_by_their_probability(trained):
    predictor = trained(reference.zipf_lines(300, 12), prune="0,0,1")
    stored = reference.stored_distribution(predictor.model, "wb wc")
    writable = {word: p for word, p in stored.items() if word.isalpha() or word == "</s>"}
    lines = islice(nextword.generate(predictor, prompt="wb wc"), 10_000)
    drawn = Counter([*line.split(), "</s>"][2] for line in lines)
    assert {word: drawn[word] / 10_000 for word in writable} == pytest.approx(
        {word: p / sum(writable.values()) for word, p in writable.items()}, abs=0.015
    )


def test_a_word_with_inner_capitals_opens_a_sentence_as_it_is(trained):
    predictor = trained(["My new iPhone is here", "iPhone is here"] * 5)
    openings = {line.split()[0] for line in islice(nextword.generate(predictor), 50)}
    assert "iPhone" in openings
    assert "IPhone" not in openings


def test_no_line_completes_an_offensive_phrase(trained):
    predictor = trained(["I want to kill myself", "I read Moby Dick", "what a dick"] * 9, lang="en")
    lines = [line.lower() for line in islice(nextword.generate(predictor), 200)]
    assert not any("kill myself" in line or "a dick" in line for line in lines)
    assert "i read moby dick" in lines
    prompted = islice(nextword.generate(predictor, prompt="I want to kill"), 20)
    assert not any("kill myself" in line for line in prompted)
