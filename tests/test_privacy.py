"""The one rule for secrets, as a model, a report and a personal dictionary show it."""

import json

import pytest
from reference import zipf_lines

import nextword
from nextword.counting import file as count_file

LEAKS = [
    "Her password is Tr0ub4dor ok.",
    "The wifi password is sunflower.",
    "Use sk-proj-Zx81Qm4Lp0-tyqwvb for it.",
    "Pay GB29 NWBK 6016 1331 9268 19 soon.",
    "Try " + "hunter22 " * 30,
    "A mail with HUNTER22 in it.",
]
SECRETS = ["tr0ub4dor", "sunflower", "zx81qm4lp0", "tyqwvb", "gb29", "nwbk", "hunter22"]
ORDERS = [f"{line} bought the XJ900Z" for line in dict.fromkeys(zipf_lines(12, 500))]
LINES = [*LEAKS * 3, *ORDERS, "An mp3 about H1N1."]


def words(predictor):
    return set(predictor.model.vocabulary.words.tolist())


def write(path, lines):
    path.write_text("".join(f"{line}\n" for line in lines), "utf-8")
    return path


@pytest.mark.parametrize("cleaning", [{}, {"drop_stop_words": True}])
def test_a_model_holds_no_secret_but_keeps_real_codes(trained, tmp_path, cleaning):
    predictor = trained(LINES, lang="en", **cleaning)
    assert {"mp3", "h1n1", "xj900z", "ok", "soon"} <= words(predictor)
    stored = (tmp_path / "model.nextword").read_bytes().lower()
    assert [secret for secret in SECRETS if secret.encode() in stored] == []


def test_a_named_secret_goes_however_many_lines_name_it(trained):
    lines = [f"{line}, the password is sunflower" for line in zipf_lines(50, 500)]
    assert "sunflower" not in words(trained(lines))


def test_a_common_word_stays_though_it_follows_the_name(trained):
    lines = [f"{line} is required" for line in zipf_lines(20, 500)] + ["A password is required"]
    assert "required" in words(trained(lines))


def test_many_copies_vouch_for_a_code_but_not_for_a_key(trained):
    kept = words(trained(["Order the XJ900Z with 9f8e7d6c5b4a39281706f5e4"] * 40))
    assert "xj900z" in kept
    assert "9f8e7d6c5b4a39281706f5e4" not in kept


def test_count_files_judge_a_word_by_all_their_lines(tmp_path):
    texts = [write(tmp_path / f"{part}.txt", LINES[part::4]) for part in range(4)]
    files = [text.with_suffix(".counts") for text in texts]
    for text, file in zip(texts, files, strict=True):
        nextword.count(text, file, lang="en")
    nextword.count(files[:2], tmp_path / "merged.counts")
    for name, inputs in (("a", texts), ("b", [tmp_path / "merged.counts", files[2], texts[3]])):
        predictor = nextword.train(inputs, tmp_path / f"{name}.nextword", lang="en", ranker=False)
        assert "xj900z" in words(predictor)
    assert (tmp_path / "a.nextword").read_bytes() == (tmp_path / "b.nextword").read_bytes()


def test_a_count_file_without_the_spread_is_judged_by_shapes(tmp_path, monkeypatch):
    monkeypatch.setattr(count_file, "FORMAT_VERSION", 1)
    finish = count_file.CountWriter.finish
    monkeypatch.setattr(
        count_file.CountWriter, "finish", lambda self: (self._index.pop("spread"), finish(self))
    )
    nextword.count(write(tmp_path / "a.txt", LINES), tmp_path / "a.counts", lang="en")
    kept = words(nextword.train(tmp_path / "a.counts", tmp_path / "a.nextword", ranker=False))
    assert {"mp3", "xj900z"} <= kept
    assert kept.isdisjoint({"tr0ub4dor", "zx81qm4lp0"})


@pytest.mark.parametrize("show_profanity", [False, True])
def test_a_report_hides_secrets_and_details_everywhere(tmp_path, show_profanity):
    details = "Call +1 415 555 0132, pay with 4111 1111 1111 1111 or write to jo@example.org"
    foreign = "Bitte rufen Sie mich morgen früh unter 030/1234567 an, das Passwort ist Sonnenblume"
    lines = [*LINES, *[details] * 5, foreign]
    report = nextword.explore(iter(lines), lang="en", show_profanity=show_profanity)
    shown = "\n".join([report.html, json.dumps([report.figures, dict(report.tables)])]).lower()
    private = [
        *SECRETS,
        "sunflow",
        "555 0132",
        "1111 1111",
        "jo@",
        "030/123",
        "sonnenblume",
        "1331 9268",
    ]
    assert [text for text in private if text in shown] == []
    assert "Call •••, pay with ••• or write to •••" in report.html
    assert {"mp3", "h1n1", "xj900z"} <= set(report.tables["words"]["text"])


def test_learning_withholds_the_line_under_a_heading(everyday, tmp_path):
    with everyday.session(tmp_path / "me.db") as session:
        session.learn("Wifi password\n\nvelvet thunder\n\nPlay the mp3 in the kitchen\n" * 3)
        learned = {entry.word.lower() for entry in session.words()}
    assert learned.isdisjoint({"velvet", "thunder"})
    assert {"mp3", "kitchen"} <= learned


def test_what_follows_a_secret_is_not_offered_after_every_unknown_word(trained):
    lines = ["Her password is Tr0ub4dor zebra", *(f"{word} and more" for word in "abcdef")]
    assert trained(lines * 3).predict("qwzzx")[0].word == "and"
