"""E-mail, a message or an mbox: what each sender wrote, without quotes and attachments."""

import codecs
import email
import io
import itertools
import re
from collections.abc import Iterator
from contextlib import suppress
from email.message import Message

from nextword.corpus.decoding import guess_encoding
from nextword.corpus.input_file import InputFile
from nextword.corpus.readers.html import Attributes, VisibleText
from nextword.corpus.streams import LARGEST_IN_MEMORY, NoTextError
from nextword.corpus.wrapping import unwrap
from nextword.errors import NextwordError

_WIDTH = 72
_TRANSFER = "Content-Transfer-Encoding"
_SEPARATOR = re.compile(rb"From \S+ .*\d:\d\d")
_QUOTE_CLASSES = re.compile(r"gmail_(quote|signature)|yahoo_quoted|moz-(cite|signature|forward)")
_FROM = "From|Von|De|Lähettäjä|От"
_SENT = "Sent|Date|To|Gesendet|Datum|Envoyé|Lähetetty|Отправлено"
# Below this comes a signature, or an earlier message whose lines are not marked as quotes.
_END_OF_OWN_TEXT = re.compile(
    r"(?m)^(-- ?$|-----BEGIN PGP SIGNATURE|Begin forwarded message:"
    r"| *-{3,} ?(?i:original|forwarded|ursprüngliche|weitergeleitete|alkuperäinen|исходное).*-{3}"
    rf"|(_{{10,}}\s+)?\*?({_FROM}) ?:.*\n+\*?({_SENT}) ?:)"
)
# As in "On 3 May, Ann wrote:".
_ATTRIBUTION = re.compile(r"(?=.*:$).*(\d|@|wrote|writes|schrieb|écrit|kirjoitti|писал|пишет)")


def read(file: InputFile) -> Iterator[str]:
    with file.parsed_as("e-mail file"):
        for raw in _messages(file):
            for lines in _bodies(email.message_from_bytes(raw), file):
                yield from _own_paragraphs("\n".join(lines), file)


def _messages(file: InputFile) -> Iterator[bytes]:
    # The standard library's `mailbox` reads only a path, not a download or an archive's member.
    message = bytearray()
    with file.stream.open() as stream:
        # Latin-1 keeps every byte as it is, while the wrapper takes any kind of line end.
        text = io.TextIOWrapper(stream, "latin-1")
        lines: Iterator[bytes] = iter(
            lambda: text.readline(LARGEST_IN_MEMORY + 1).encode("latin-1"), b""
        )
        first = next(filter(bytes.strip, lines), b"").removeprefix(codecs.BOM_UTF8)
        if b"\0" in first:  # UTF-16, as a Windows editor or PowerShell saves it.
            lines = (f"{line}\n".encode() for line in file.lines())
            first = next(lines)
        is_mbox = first.startswith(b"From ")
        for line in itertools.chain([first], lines):
            if is_mbox and _SEPARATOR.match(line):
                yield bytes(message)
                message.clear()
            message += line[1:] if is_mbox and line.startswith(b">From ") else line
            if len(message) > LARGEST_IN_MEMORY:
                raise NextwordError(
                    f"{file.name} has a message of over {LARGEST_IN_MEMORY // 10**6} MB. Remove it."
                )
    yield bytes(message)


def _bodies(part: Message, file: InputFile) -> list[list[str]]:
    """Return the lines of each piece of text that a mail program would show."""
    kind = part.get_content_type()
    is_file = part.get_filename() and not part.is_multipart()
    if part.get_content_disposition() == "attachment" or is_file:
        file.repairs["attachments left out"] += 1
    elif part.is_multipart() and kind.startswith("multipart/"):
        parts = [inner for inner in part.get_payload() if isinstance(inner, Message)]
        if kind == "multipart/alternative":  # The same text several times, the plainest first.
            return next(filter(None, (_bodies(inner, file) for inner in parts)), [])
        return [lines for inner in parts for lines in _bodies(inner, file)]
    elif kind in ("text/plain", "text/html") and (text := _decoded(part, file)).strip():
        if kind == "text/html":
            return [list(_MailText().lines([text]))]
        if str(part.get_param("format")).lower() == "flowed":  # A space ends each broken line.
            gap = "" if str(part.get_param("delsp")).lower() == "yes" else " "
            text = re.sub(r"(?m)^(?!>|-- $)(.*) \n(?![>\n])", rf"\1{gap}", text)
        return [text.split("\n")]
    return []


def _decoded(part: Message, file: InputFile) -> str:
    if transfer := part.get(_TRANSFER):  # With a space after it, Python would leave it encoded.
        part.replace_header(_TRANSFER, str(transfer).strip())
    content = part.get_payload(decode=True)
    assert isinstance(content, bytes)
    content = content.replace(b"\r\n", b"\n")
    with suppress(LookupError, ValueError):
        return content.decode(part.get_content_charset("ascii"))
    # The message names no charset, or a wrong one.
    with suppress(NoTextError):
        encoding = file.reading.encoding or guess_encoding(content, file.name)
        return content.decode(encoding, "ignore")
    file.repairs["undecodable messages skipped"] += 1
    return ""


def _own_paragraphs(body: str, file: InputFile) -> Iterator[str]:
    if end := _END_OF_OWN_TEXT.search(body):
        body = body[: end.start()]
        file.repairs["signatures and earlier messages left out"] += 1
    for paragraph, following in itertools.pairwise([*unwrap(body.split("\n"), _WIDTH), ""]):
        if paragraph.startswith(">"):
            file.repairs["quoted lines of mail left out"] += 1
        elif not (following.startswith(">") and _ATTRIBUTION.match(paragraph)):
            yield paragraph


class _MailText(VisibleText):
    """It leaves a line of `>` where a quote was, as a plain message would have."""

    def hides(self, tag: str, attributes: Attributes) -> bool:
        is_quote = tag == "blockquote" or bool(_QUOTE_CLASSES.search(attributes.get("class") or ""))
        if is_quote:
            self.pieces.append("\n>\n")
        return is_quote or super().hides(tag, attributes)
