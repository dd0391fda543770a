import pytest

from nextword import Suggestion
from nextword.web.edits import edit_for


@pytest.mark.parametrize(
    ("text", "typed", "result"),
    [
        ("|", "", "cat |"),
        ("the |", "", "the cat |"),
        ("the ca|", "ca", "the cat |"),
        ("late.|", "", "late. cat |"),
        ("one\n|", "", "one\ncat |"),
        ('she said "|', "", 'she said "cat |'),
        ('she said "hi"|', "", 'she said "hi" cat |'),
        ("(|)", "", "(cat|)"),
        ("wild-|", "", "wild-cat |"),
        ("well -|", "", "well - cat |"),
        ("😀|", "", "😀 cat |"),
        ("😀 𝒸a|", "𝒸a", "😀 cat |"),
        ("the ca| sat", "ca", "the cat |sat"),
        ("the |dog", "", "the cat |dog"),
        ("the ca|r", "ca", "the cat |r"),
        ("the ca|, too", "ca", "the cat|, too"),
        ("a ca|-like", "ca", "a cat|-like"),
        ('"the ca|"', "ca", '"the cat|"'),
        ('the |"Tom"', "", 'the cat |"Tom"'),
    ],
)
def test_a_taken_word_is_spaced_like_a_typed_one(text, typed, result):
    before, after = text.split("|")
    edit = edit_for(before, after, Suggestion("cat", 1.0, len(before) - len(typed)))
    units = before.encode("utf-16-le")
    kept = units[: len(units) - 2 * edit.back].decode("utf-16-le")
    assert f"{kept}{edit.insert}|{after[edit.forward :]}" == result
