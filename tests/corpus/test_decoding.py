import io
import random
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from language_samples import SAMPLES, sample

from nextword.corpus import Reading, open_corpus
from nextword.corpus.decoding import HEAD_SIZE, _check_utf8
from nextword.errors import NextwordError

ASCII_HEAD = b"only plain letters on this line\n" * 40_000


@pytest.mark.parametrize(
    ("language", "encoding"),
    [
        *[("en", name) for name in ("utf-8-sig", "cp1252", "utf-16", "utf-16-be", "utf-32")],
        ("de", "cp1252"),
        ("de", "mac-roman"),
        ("de", "cp850"),
        ("fi", "latin-1"),
        *[("ru", name) for name in ("cp1251", "koi8-r", "cp866", "utf-16")],
    ],
)
def test_any_encoding_gives_the_same_text(language, encoding, save, read, small_blocks):
    assert read(save("a.TXT", sample(language).encode(encoding))) == SAMPLES[language]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("shift", range(7))
def test_any_line_end_gives_the_same_lines(end, shift, save, read, small_blocks):
    lines = ["a" * shift + "b", "", "good dog", "bad cat"]
    assert read(save("a.txt", end.join(lines))) == lines


@pytest.mark.parametrize("character", ["\x00", "\x1a", "\x85", "\u2028"])
def test_nothing_else_ends_a_line(character, save, read):
    lines = [f"red fox{character} runs", "good dog"]
    assert read(save("a.txt", "\n".join(lines))) == lines


def test_utf8_after_a_long_ascii_head(save, read):
    assert read(save("a.txt", ASCII_HEAD + "café Привет".encode()))[-1] == "café Привет"


@pytest.mark.parametrize(("language", "encoding"), [("de", "cp1252"), ("ru", "cp1251")])
@pytest.mark.parametrize("repeats", [1, 4])
def test_another_encoding_after_a_long_ascii_head(language, encoding, repeats, save, read):
    path = save("a.txt", ASCII_HEAD * repeats + sample(language).encode(encoding))
    assert read(path)[-3:] == SAMPLES[language]


@pytest.mark.parametrize("offset", [-2, -1, 0, 1])
def test_utf8_may_begin_where_the_head_ends(offset, save, read):
    path = save("a.txt", ASCII_HEAD[: HEAD_SIZE + offset] + "“café”".encode())
    assert read(path)[-1].endswith("“café”")


def test_one_late_accent_is_enough(save, read):
    path = save("a.txt", ASCII_HEAD + "café au lait\n".encode("cp1252") + ASCII_HEAD)
    assert read(path)[40_000] == "café au lait"


def test_late_utf8_with_a_stray_byte_is_named(save, read):
    path = save("a.txt", ASCII_HEAD + sample("de").encode() + b"\xff")
    with pytest.raises(NextwordError, match=r"a.txt .* line 40,004 .*--encoding"):
        read(path)


@pytest.mark.parametrize("seed", range(20))
def test_a_few_short_lines_with_curly_quotes_and_rs_escapes_are_cp1252(seed, save, read):
    draw = random.Random(seed)
    short = ["I can’t wait", "“Hello” she said", "so good", "it’s fine", "love you", "lol", "Go…"]
    lines = [line + " 😍" * draw.randint(0, 3) for line in draw.sample(short, 6)]
    written = "\n".join(lines).replace("😍", "<f0><U+009F><U+0098><U+008D>")
    assert read(save("a.txt", written.encode("cp1252"))) == lines


@pytest.mark.parametrize("language", SAMPLES)
def test_a_stray_byte_in_utf8_never_garbles_the_rest(language, save, read):
    path = save("a.txt", sample(language).encode() + b"\xff" + sample(language).encode())
    with pytest.raises(NextwordError, match=r"line 4 .*--encoding utf-8"):
        read(path)
    (source,) = open_corpus(path, Reading(encoding="utf-8")).sources
    assert b"".join(source.blocks()).decode() == sample(language) * 2
    assert source.repairs == {"bytes dropped that are not utf-8": 1}


def slides_file():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("[Content_Types].xml", "<Types/>")
        archive.writestr("ppt/slides/slide1.xml", "<a:t>Dear reader</a:t>")
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + random.Random(0).randbytes(300),
        rb"{\rtf1\ansi Dear reader}",
        slides_file(),
        random.Random(0).randbytes(5000),
    ],
    ids=["png", "rtf", "pptx", "noise"],
)
def test_what_is_not_text_is_refused(content, save, read):
    with pytest.raises(NextwordError, match=r"letter.txt is not plain text"):
        read(save("letter.txt", content))


def test_an_endless_line_is_broken_at_a_space(save, monkeypatch, small_blocks):
    monkeypatch.setattr("nextword.corpus.lines.LONGEST_LINE", 100)
    (source,) = open_corpus(save("a.txt", "süße Äpfel " * 100)).sources
    blocks = list(source.blocks())
    assert b"".join(blocks).decode().split() == ["süße", "Äpfel"] * 100
    assert max(map(len, blocks)) < 110
    assert source.repairs.total() == len(blocks) - 1
    with pytest.raises(NextwordError, match="no space"):
        open_corpus(save("b.txt", "x" * 200))


EDGES = [0x7F, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC1, 0xC2, 0xE0, 0xED, 0xF0, 0xF4, 0xF5]


@settings(deadline=None, max_examples=500)
@given(st.integers(0, 70), st.text(max_size=40), st.lists(st.sampled_from(EDGES), max_size=4))
def test_the_check_agrees_with_pythons_decoder(padding, text, tail):
    block = b"a" * padding + text.encode() + bytes(tail) + b"\n"
    position, lines = _check_utf8(np.frombuffer(block, np.uint8))
    try:
        block.decode()
    except UnicodeDecodeError as error:
        assert position == error.start
    else:
        assert (position, lines) == (len(block), block.count(b"\n"))
