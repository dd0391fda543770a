import pytest
from hypothesis import given
from hypothesis import strategies as st

from nextword.text import secrets
from nextword.text.secrets import find_details, find_secrets, replace_spans


def hidden(line):
    text = line.encode()
    return replace_spans(text, [(start, stop) for start, stop, _ in find_secrets(text)], "_")


@pytest.mark.parametrize(
    ("line", "left"),
    [
        ("Her password is Tr0ub4dor ok.", "Her password is _ ok."),
        ("try hunter2, qx7zz9 or aXbYcz", "try _, _ or _"),
        ("use sk-proj-Zx81Qm4Lp0-tyqw now", "use _ now"),
        ("use ghp_16C7e42F292c6912E7710c838347Ae178B4a.", "use _."),
        ("AB12C-DEFGH-34JKL or qwzx-plmk-vbnh-trfd", "_ or _"),
        ("Xy!7q#Lm and Summer-2024", "_ and _"),
        ("pay GB29 NWBK 6016 1331 9268 19 by noon", "pay _ by noon"),
        ("pay nl91 abna 0417 1643 00 and go", "pay _ and go"),
        ("an DE89370400440532013000 bitte", "an _ bitte"),
        ("“Café” password is now sunflower and tea", "“Café” password is now _ and tea"),
        ("Password for the wifi is velvet thunder. Come", "Password for the wifi is _ _ Come"),
        ('{"db_password": "sunflower", "port": 1}', '{"db_password": _ "port": 1}'),
        ("I changed my password to sunflower", "I changed my password to _"),
        ("sunflower is my password", "_ is my password"),
        ("my PIN 4821 works", "my PIN _ works"),
        ("Das Routerpasswort lautet Sonnenblume", "Das Routerpasswort lautet _"),
        ("salasanani on auringonkukka", "salasanani on _"),
        ("Мой ПАРОЛЬ подсолнух", "Мой ПАРОЛЬ _"),
    ],
)
def test_what_looks_like_a_secret(line, left):
    assert hidden(line) == left


@pytest.mark.parametrize(
    "line",
    [
        "an mp3 of H1N1-like flu, B2B, 1080p, the 1990s, her 25000th day, #London2012",
        "a 20-year-old, 6-foot-2, open 9am-5pm, COVID-19, McDonald's iPhone, a state-of-the-art",
        "Please reset your password before Friday. It is urgent",
        "a password-protected file, a password to remember, a password on Sunday",
        "shopping is tiring, so pin the notice; spinach is green",
    ],
)
def test_what_does_not(line):
    assert hidden(line) == line


@pytest.mark.parametrize("name", secrets._STEMS + secrets._WORDS)
def test_every_name_has_its_cue(name):
    for written in (name, name.title(), name.upper()):
        assert hidden(f"{written}: sunflower") == f"{written}: _"
        assert hidden(f"é {written}=sunflower") == f"é {written}=_"


PIECES = ["password", "пароль", "pw", " is ", " ", ":", "-", "é", "😀" * 30, "ab12", "Zq", "7", "."]


@given(lines=st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), max_size=5))
def test_each_line_is_judged_alone(lines):
    assert hidden("\n".join(lines) + "\n") == "\n".join(hidden(f"{x}\n")[:-1] for x in lines) + "\n"


@pytest.mark.parametrize(
    "detail",
    [
        "+1 (415) 555-0132",
        "555.0132",
        "030/1234567",
        "4111 1111 1111 1111",
        "4111\xa01111\xa01111\xa01111",
        "078-05-1120",
        "jo.o'neil+news@example.org",
        "@jo_neil",
        "https://example.org/reset?key=abc",
    ],
)
def test_personal_details(detail):
    text = f"in 2012, 1,000,000 saw {detail} at 10:30".encode()
    assert replace_spans(text, find_details(text), "_") == "in 2012, 1,000,000 saw _ at 10:30"
