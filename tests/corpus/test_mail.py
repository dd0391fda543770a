import pytest
from document_samples import message

from nextword.corpus import open_corpus

OWN = "Thanks, that’s fine with me."
EARLIER = "Shall we meet on Friday?"


@pytest.mark.parametrize("cte", ["quoted-printable", "base64", "8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "cp1252"])
@pytest.mark.parametrize("end", [b"\r\n", b"\r"])
def test_the_body_is_decoded(cte, charset, end, save, read):
    mail = message(OWN, cte=cte, charset=charset)
    content = bytes(mail).replace(cte.encode(), f"{cte} ".encode())
    assert read(save("a.eml", content.replace(b"\n", end))) == [OWN]


@pytest.mark.parametrize("stated", ["", "; charset=us-ascii", "; charset=unknown-8bit"])
def test_a_missing_or_wrong_charset_is_left_to_chardet(stated, save, read):
    assert read(save("a.eml", f"Content-Type: text/plain{stated}\n\n{OWN}")) == [OWN]


@pytest.mark.parametrize("plain", [OWN, " "])
def test_alternatives_are_read_once_and_attachments_never(plain, save, read):
    mail = message(plain)
    mail.add_alternative(f"<style>p {{}}</style><p>{OWN}</p>", subtype="html")
    mail.add_attachment("an attached note", filename="note.txt")
    mail.add_attachment(message(EARLIER))
    assert read(save("a.eml", bytes(mail))) == [OWN]


@pytest.mark.parametrize(
    "body",
    [
        f"{OWN}\n\nOn 3 May, Bob wrote:\n> {EARLIER}\n>\n>> and before that",
        f"Am 03.05.24 um 10:00 schrieb Bob:\n\n> {EARLIER}\n{OWN}",
        f"{OWN}\n\nOn Fri, May 3, 2024 at 10:00 AM Bob Brown <bob@example.org>\nwrote:\n\n> a",
        f"{OWN}\n\n-----Original Message-----\nFrom: Bob\n\n{EARLIER}",
        f"{OWN}\n\n________________________________\nFrom: Bob\nSent: Friday\n\n{EARLIER}",
        f"{OWN}\n-- \nAnn, treasurer of the club",
    ],
)
def test_quotes_and_signatures_are_left_out(body, save, read):
    assert read(save("a.eml", bytes(message(body)))) == [OWN]


@pytest.mark.parametrize(
    "rest",
    [
        f"<div class='gmail_quote'><div>Bob wrote:</div><blockquote>{EARLIER}</blockquote></div>",
        f"<div>On 3 May, Bob wrote:</div><blockquote type=cite><p>{EARLIER}</blockquote>",
        f"<hr><div><b>From:</b> Bob<br><b>Sent:</b> Friday</div><p>{EARLIER}",
    ],
)
def test_html_mail_loses_its_quotes_too(rest, save, read):
    assert read(save("a.eml", bytes(message(f"<p>{OWN}</p>{rest}", subtype="html")))) == [OWN]


def test_wrapped_lines_are_joined_but_not_greetings_and_lists(save, read):
    wrapped = ["I have asked all the others about the date, and it seems that only", "Bob is away."]
    others = ["- bring boots", "- bring tea", "Best", "Ann"]
    mail = message("\n".join(["Hi all,", *wrapped, *others]))
    assert read(save("a.eml", bytes(mail))) == ["Hi all,", " ".join(wrapped), *others]


def test_flowed_lines_are_joined(save, read):
    mail = message("See you on \nFriday\nAnn", params={"format": "flowed"})
    assert read(save("a.eml", bytes(mail))) == ["See you on Friday", "Ann"]


def test_only_a_separator_starts_a_message_of_an_mbox(save, read):
    top = "From ann@example.org Mon May  6 10:00:00 2024\nSubject: Walks\n\n"
    content = f"{top}From here it is far.\n\n{top}>From there it is near.\n"
    assert read(save("Inbox", content)) == ["From here it is far.", "From there it is near."]


def test_mail_under_another_name_gets_a_note(save):
    path = save("1.txt", bytes(message(OWN)))
    assert open_corpus(path).notes() == [f"Read {path} as mail."]


def test_text_that_opens_like_a_header_is_not_mail(save, read):
    lines = ["Subject: walks", "From: the club", "", "> a motto"]
    assert read(save("notes.txt", "\n".join(lines))) == lines
