import pytest

from nextword.personal.text_counts import TextCounts

ENGLAND = "🏴\U000e0067\U000e0062\U000e0065\U000e006e\U000e0067\U000e007f"


def phrases(text):
    return {" ".join(phrase).strip(): n for phrase, n in TextCounts(text).phrases.items()}


def test_phrases_stay_within_a_line_and_hide_numbers_and_addresses():
    assert phrases("Call 555 now\nme@home.org ok") == {
        "<s> call": 1,
        "<number> now": 1,
        "call <number> now": 1,
        "<email> ok": 1,
        "<s> <email> ok": 1,
    }


@pytest.mark.parametrize(
    "secret",
    [
        "qx7zz9",
        "Summer-2024!",
        "sk_live_abc",
        "aXbYcz",
        "z" * 50,
        "password is correct horse battery",
        "password for the wifi in the upstairs office changed, so the new password is correct "
        "horse battery staple",
        "password " + "x" * 77 + " wifi-password is correct horse",
        "password or PIN? sunshine",
        "PIN: sunshine",
        "password? sunshine",
        "Passwort lautet Sonne",
        "пароль солнце",
        "password\n\nvelvet thunder",
        "**Password**\n---\nvelvet thunder",
        "password for the wifi\r\n\r\nvelvet thunder",
        "password at the cabin:\nvelvet thunder",
        "password (upstairs)\n\nvelvet thunder",
        "password is\nvelvet thunder",
        "GB29 NWBK 6016 1331 9268 19",
        "qwzx-plmk-vbnh-trfd",
    ],
)
def test_secrets_are_left_out_and_join_no_neighbours(secret):
    text = f"use {secret}. Then rest"
    names = {"password", "pin", "passwort", "пароль"}
    assert TextCounts(text).uses.keys() - names == {"use", "then", "rest"}
    assert not any("use" in phrase and "then" in phrase for phrase in phrases(text))


@pytest.mark.parametrize(
    "emoji",
    ["🙂", "👍🏽", "❤️", "👩🏽‍💻", "👨‍👩‍👧", "🏳️‍🌈", "🇫🇮", ENGLAND, "1️⃣"],
)
def test_an_emoji_is_one_word_as_written(emoji):
    uses = TextCounts(f"yes{emoji}{emoji} © 2020 {emoji}🎉").uses
    assert [[use.written for use in word] for word in uses.values()] == [
        ["yes"],
        [emoji, emoji],
        ["🎉"],
    ]


def test_only_wholly_typed_words_count_and_the_rest_is_context():
    text = "é password: velvet. red fox runs far"
    counts = TextCounts(text, typed=[(12, 25), (26, len(text))])
    assert list(counts.uses) == ["red", "runs", "far"]
    assert not any("fox" in phrase or "velvet" in phrase for phrase in counts.phrases)


def test_names_with_underscores_are_words_unless_they_look_like_keys():
    text = "max_iter n_samples sk_live_qzv ghp_qzvk user_42"
    assert TextCounts(text).uses.keys() == {"max_iter", "n_samples"}
