import pytest

from nextword import NextwordError, Suggestion, take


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
        ("the ca|'s paw", "ca", "the cat|'s paw"),
        ("the ca|/dog", "ca", "the cat|/dog"),
        ("the ca|—yes", "ca", "the cat|—yes"),
        ("the |'dog'", "", "the cat |'dog'"),
        ('"the ca|"', "ca", '"the cat|"'),
        ('the |"Tom"', "", 'the cat |"Tom"'),
    ],
)
def test_a_taken_word_is_spaced_like_a_typed_one(text, typed, result):
    before, after = text.split("|")
    suggestion = Suggestion("cat", 1.0, len(before) - len(typed))
    assert "|".join(take(before, suggestion, after)) == result


@pytest.mark.parametrize(
    ("text", "word", "result"),
    [
        ("See you tomor|ow", "tomorrow", "See you tomorrow |"),
        ("see you tomo|rrow at noon", "tomorrow", "see you tomorrow |at noon"),
        ("tomor|row's news", "tomorrow", "tomorrow|'s news"),
        ("tom|or.", "tomorrow", "tomorrow|."),
        ("defin|ately so", "definitely", "definitely |so"),
        ("t|eh end", "the", "the |end"),
        ("my frie|'s car", "friend's", "my friend's |car"),
        ("very mu|to go", "much", "very much |to go"),
        ("have t|to go", "to", "have to |to go"),
        ("impor|and true", "important", "important |and true"),
        ("som|the end", "something", "something |the end"),
        ("he had |had", "had", "he had had |had"),
    ],
)
def test_letters_after_the_cursor_go_only_if_they_are_part_of_the_word(text, word, result):
    before, after = text.split("|")
    suggestion = Suggestion(word, 1.0, before.rfind(" ") + 1)
    assert "|".join(take(before, suggestion, after)) == result


@pytest.mark.parametrize("arguments", [("a", ("cat", 1.0, 5)), ("a", "cat"), (None, ("cat", 1, 0))])
def test_a_suggestion_for_another_text_is_refused(arguments):
    with pytest.raises(NextwordError):
        take(*arguments)
