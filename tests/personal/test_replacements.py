import pytest

from nextword import NextwordError
from nextword.personal.replacements import Replacements


def test_an_expansion_is_offered_first_and_read_as_context(everyday):
    with everyday.session(replacements={"brb": "be right back", "tyf": "thank you for"}) as session:
        word, _, start = session.suggest("ok. Brb")[0]
        assert "ok. Brb"[:start] + word == "ok. Be right back"
        for typed in ("", "yo"):
            short, long = (
                session.suggest(f"TYF {typed}"),
                everyday.suggest(f"thank you for {typed}"),
            )
            assert [found[:2] for found in short] == [found[:2] for found in long]
            assert short[0].start == 4
        assert session.predict("tyf")[0].word == everyday.predict("thank you for")[0].word


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('brb, "back soon, promise"\n,cf,café\n', "utf-8"),
        ('# mine\r\n"brb","back soon, promise",\r\n,,\r\ncf,café,\r\n', "utf-8-sig"),
        ("sep=;\nBRB;back soon, promise\ncf;café", "utf-8"),
        ("brb\tback soon, promise\rcf\tcafé\r", "utf-16"),
        ("brb = back soon, promise\n\ncf = café\n", "utf-8"),
    ],
)
def test_files(tmp_path, text, encoding):
    (tmp_path / "short.csv").write_bytes(text.encode(encoding))
    expansions = Replacements(tmp_path / "short.csv").expansions
    assert expansions == {"brb": "back soon, promise", "cf": "café"}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("be right back", "1 column"),
        ("brb,be right back,checked", "3 column"),
        ("a b,c", "not one word"),
        ("u,", "1 column"),
        ("ty,thank you", "second expansion"),
        ("u," + "x" * 501, "limit"),
    ],
)
def test_a_faulty_line_is_named(tmp_path, line, message):
    (tmp_path / "short.txt").write_text(f"ty,thanks\n{line}\n")
    with pytest.raises(NextwordError, match=f"Line 2 of .*short.txt .*{message}"):
        Replacements(tmp_path / "short.txt")


@pytest.mark.parametrize(
    "text",
    [
        "brb,be right back,from chat\nty,thanks,\n",
        "brb,be right back,from chat\nty,thanks\n",
        "brb, be right back, from chat\nty, thanks, common\n",
        "brb\tbe right back\nty\tthanks\tcommon, and short\t2024\n",
        ";brb;;be right back;from chat\n;ty;;thanks;\n",
    ],
)
def test_further_columns_are_notes(tmp_path, text):
    (tmp_path / "short.csv").write_text(text)
    assert Replacements(tmp_path / "short.csv").expansions == {
        "brb": "be right back",
        "ty": "thanks",
    }


@pytest.mark.parametrize(
    "text", ["brb,back soon, promise\nty,thanks\n", "brb,,a note\nty,thanks,\n"]
)
def test_no_note_is_taken_for_an_expansion_or_the_reverse(tmp_path, text):
    (tmp_path / "short.csv").write_text(text)
    with pytest.raises(NextwordError, match="Line 1 "):
        Replacements(tmp_path / "short.csv")
