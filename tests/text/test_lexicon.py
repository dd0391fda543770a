import gzip

import pytest

from nextword.text.lexicon import lexicon, lexicon_path


def test_the_search_agrees_with_a_set():
    words = gzip.decompress(lexicon_path("en").read_bytes()).decode().split()
    assert all(word in lexicon("en") for word in words)
    assert not any(f"{word}qq" in lexicon("en") for word in words[::50])


@pytest.mark.parametrize("word", ["colour", "color", "dog's", "i'm", "cafe", "gonna", "goin"])
def test_variants_and_slang_are_right(word):
    assert word in lexicon("en")
    assert word not in lexicon("de")


@pytest.mark.parametrize("word", ["", "alot", "definately", "dont", "teh", "a\nb", "\ud83d"])
def test_misspellings_are_not(word):
    assert word not in lexicon("en")
