import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nextword.counting.shards import FORM_MASK, tokenize_block
from nextword.text.characters import fold
from nextword.text.sentences import split_sentences, starts_sentence
from nextword.text.tokenizer import tokenize


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("We can’t, I can`t", "we can't , i can't"),
        ("'tis well-known, 'dogs'", "' tis well - known , ' dogs '"),
        ("Die STRASSE, die Straße", "die strasse , die straße"),
        ("Hyvää PÄIVÄÄ", "hyvää päivää"),
        ("Привет, МИР", "привет , мир"),
        ("ΟΔΟΣ οδος", "οδος οδος"),
        ("İzmir ılık", "izmir ılık"),
        ("ﬁne", "fine"),
        ("5 p.m. in the U.S., z.B. т.е. U.S.A", "<number> p.m. in the u.s. , z.b. т.е. u.s.a"),
        ("a Ph.D. J.K.Rowling", "a ph.d. j.k. rowling"),
        ("do it.So me.I a.b2 plan B. t.co/x", "do it . so me . i a . b2 plan b . <url>"),
        ("col·legi a · b 3·4 צה״ל", "col·legi a · b <number> · <number> צה״ל"),
        ("می\u200cخواهم Auf\u200clage", "می\u200cخواهم auflage"),
        ("नमस्ते दुनिया", "नमस्ते दुनिया"),
        (unicodedata.normalize("NFD", "Café"), "café"),
        ("Sil\xadbe", "silbe"),
        ("$1,000.50 at 5:30, 2nd mp3", "$ <number> at <number> , 2nd mp3"),
        ("see https://a.io/x?y=1), www.b.de.", "see <url> ) , <url> ."),
        ("example.com bit.ly/x and/or end.Next", "<url> <url> and / or end . next"),
        ("first.last+x@mail.example.org @bob #tag #1", "<email> <handle> #tag <number>"),
        ("wow!!!!!! so....", "wow !!! so ..."),
        ("hi😀❤️ there", "hi 😀 ❤ there"),
        ("a\x00b\x1ac\x85d\u2028e", "a b c d e"),
        ("<s> <unk>", "< s > < unk >"),
        ("x" * 129, "<unk>"),
    ],
)
def test_tokens(text, tokens):
    assert tokenize(text) == tokens.split()


@given(st.text(st.sampled_from("aAßẞİяЯé\u0301'’1.,-@#/: \t😀\ufe0f_w!"), max_size=30))
def test_training_and_typing_see_the_same_tokens(line):
    shard = tokenize_block(line.encode() + b"\n")
    forms = shard.forms.convert(fold).tolist()
    assert [forms[token] for token in shard.tokens & FORM_MASK][:-1] == tokenize(line)


@given(st.text(st.characters()))
def test_no_text_gives_an_empty_token_or_one_with_a_space(text):
    assert all(token.split() == [token] for token in tokenize(text))


@pytest.mark.parametrize(
    "before",
    [
        "",
        "Late. ",
        "So am I. ",
        "one\n",
        'He left." ',
        "Why? (",
        'She said, "',
        "Да! ",
        "It was late. 😀 ",
        "Late!👍🏽 ",
        "Late. :) ",
        "„Spät.“ ",
        "« Oui. » ",
        "ठीक है। ",
        "لماذا؟ ",
        "Τι; ",
    ],
)
def test_sentence_starts(before):
    assert starts_sentence(before)


@pytest.mark.parametrize(
    "before",
    [
        "so ",
        "at 5 p.m. ",
        "Dr. ",
        "z.B. ",
        "well... ",
        "one, ",
        'the "',
        "so-",
        "late 😀 ",
        "a Ph.D. ",
        "one; ",
    ],
)
def test_sentence_goes_on(before):
    assert not starts_sentence(before)


@pytest.mark.parametrize(
    "lines",
    [
        ["यह घर है।", "वह जाता है।"],
        ["هل أنت هنا؟", "نعم"],
        ["یہ گھر ہے۔", "وہ ہے"],
        ["It was late. 😀", "We left at 5 p.m. with Dr. Lee."],
        ["« Oui. »", "Il part."],
    ],
)
def test_sentences_are_split_in_any_script(lines):
    assert split_sentences(" ".join(lines)).split("\n") == lines
