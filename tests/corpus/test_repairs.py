from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from language_samples import SAMPLES, sample

from nextword.corpus.repairs import _repair_text, repair


def repaired(text):
    return repair(f"{text}\n".encode(), Counter()).decode()[:-1]


@pytest.mark.parametrize(
    ("damaged", "clean"),
    [
        ("it<U+2019>s", "it’s"),
        ("it<U+0092>s", "it’s"),
        ("it<e2><80><99>s", "it’s"),
        ("<U+0001F600> <U+D83D><U+DE00> <f0><U+009F><U+0098><U+0080>", "😀 😀 😀"),
        ("<ed><U+00A0><U+00BD><ed><U+00B8><U+0080>", "😀"),
        ("itâ€™s", "it’s"),
        ("itÃ¢â‚¬â„¢s", "it’s"),
        ("it\x92s", "it’s"),
        ("fÃ¼r", "für"),
        ("Привет, мир".encode().decode("cp1251"), "Привет, мир"),
        (
            "salt &amp; pepper &amp;amp; oil &lt;3 it&#39;s &#x2019;",
            "salt & pepper & oil <3 it's ’",
        ),
        ('a <B>b</B>ig<br />dog <a href="x y">ran</a> &lt;b&gt;', "a big dog ran <b>"),
        ("\x1b[1;32mgreen\x1b[0m", "green"),
        ("one&#10;line<U+000D>only", "one line only"),
        ("\ufeffjoined files", "joined files"),
    ],
)
def test_damage_is_undone(damaged, clean):
    assert repaired(damaged) == clean


@pytest.mark.parametrize(
    "text",
    [
        "<s> <unk> R&B; &notable; <a good one> <U+FFFFFFFF> <be> <fa><ce>",
        "„Gruß“ café’s NÃO «всё»",
        *map(sample, SAMPLES),
    ],
)
def test_sound_text_is_left_alone(text):
    repairs = Counter()
    block = f"{text}\n".encode()
    assert repair(block, repairs) == block
    assert not repairs


def test_repairs_are_counted():
    repairs = Counter()
    repair("a &amp; b &amp; c\nclean\tline\nitâ€™s\0\x1a\n&lt;\n".encode(), repairs)
    assert repairs == {
        "lines with HTML entities decoded": 2,
        "lines with mojibake repaired": 1,
        "control bytes read as spaces": 2,
    }


def test_a_long_line_is_repaired_throughout():
    filler = "süß " * 1500
    assert repaired(f"{filler}it<U+2019>s &amp; " * 4) == f"{filler}it’s & " * 4


PIECES = ["&amp;", "&", "&#39;", "<", "<U+00E9>", "<c3><a9>", "Ã", "©", "â€™", "\x92", "Рї", "😀"]


@settings(deadline=None)
@given(st.lists(st.sampled_from([*PIECES, ";", "<b>", " ", "\n", "word " * 6]), max_size=25))
def test_the_scan_finds_every_line_that_needs_repair(pieces):
    text = "".join(pieces)
    assert repaired(text) == "\n".join(_repair_text(line, Counter()) for line in text.split("\n"))
