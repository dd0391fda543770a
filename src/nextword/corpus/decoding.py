"""From bytes in any encoding to blocks of valid UTF-8."""

import codecs
import re
from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from nextword.corpus.lines import whole_lines
from nextword.corpus.streams import NoTextError
from nextword.errors import NextwordError
from nextword.kernels import kernel

HEAD_SIZE = 1_000_000
_STRIDE = 64
_CONTEXT = 2000
# Mostly ASCII, so that chardet takes them for text.
_TEXT_LOOKALIKES = {rb"{\\rtf": "application/rtf", rb'(?s).{8}{"__metadata__"': "a model"}
# In a few short lines chardet takes cp1252's curly quotes and accents for letters of these, which
# hardly anyone still writes. --encoding reads them.
_RARE_ENCODINGS = [
    *("cp437", "cp775", "cp857", "cp858", "cp860", "cp861", "cp863", "cp865"),
    *("mac-latin2", "mac-iceland", "mac-turkish", "hp-roman8"),
    *("iso8859-3", "iso8859-4", "iso8859-10", "iso8859-14", "iso8859-16"),
]
_R_ESCAPE = re.compile(rb"<(U\+[0-9A-F]{4,8}|[0-9a-f]{2})>")
_ASCII = "ascii"
# Marks undecodable bytes on their way through a codec; it is not valid UTF-8 itself.
_UNDECODABLE = "\udcff"
codecs.register_error("nextword.mark", lambda error: (_UNDECODABLE, error.end))


def guess_encoding(head: bytes, name: str) -> str:
    """Return the encoding of a file, given more than `HEAD_SIZE` bytes of it or else all.

    "ascii" leaves the question open: `decode` asks again at the first line that is not.
    """
    import chardet

    # A first accent at the very end is too little to go by, and may be cut in half.
    if len(head) > HEAD_SIZE and head[:-_CONTEXT].isascii():
        head = head[:-_CONTEXT]
    # In a tiny file, one stray NUL is a large enough share for chardet to call it binary.
    if len(head) < 1000 and head.count(0) + head.count(0x1A) < len(head) / 8:
        head = re.sub(rb"[\0\x1a]", b" ", head)
    guess = chardet.detect(
        # R's escapes are in no language, and mislead it. Spaces keep the sample's length.
        _R_ESCAPE.sub(lambda escape: b" " * len(escape[0]), head),
        max_bytes=HEAD_SIZE,
        compat_names=False,
        prefer_superset=not head.isascii(),
        exclude_encodings=_RARE_ENCODINGS,
    )
    known = next((kind for start, kind in _TEXT_LOOKALIKES.items() if re.match(start, head)), None)
    if known or guess["encoding"] is None:
        kind = known or guess["mime_type"]
        raise NoTextError(
            f"{name} is not plain text (it looks like {kind}). "
            "Save or unpack it as text; if it is text already, give its --encoding."
        )
    return guess["encoding"]


def refuse_damaged_utf8(head: bytes, name: str, encoding: str, lines_before: int = 0) -> None:
    """Stop where one stray byte made chardet take UTF-8 for an encoding that would garble it."""
    if encoding.startswith(("utf", _ASCII)):
        return
    text = codecs.getincrementaldecoder("utf-8")("replace").decode(head)
    stray = text.count("\ufffd")
    sound = len(text) - len(text.encode("ascii", "ignore")) - stray
    if 0 < stray <= sound:
        line = lines_before + text.count("\n", 0, text.index("\ufffd")) + 1
        raise _undecodable(name, "utf-8", line)


def decode(
    chunks: Iterable[bytes], name: str, encoding: str, *, strict: bool, repairs: Counter[str]
) -> Iterator[bytes]:
    """Yield blocks of lines. Bytes that do not fit the encoding are a fault, or else dropped."""
    starts_as_ascii = strict and encoding == _ASCII
    if not starts_as_ascii and not _is_utf8(encoding):
        chunks = _transcode(chunks, name, encoding)
    lines_before = 0
    for block in whole_lines(chunks, name, repairs):
        if starts_as_ascii and encoding == _ASCII and not block.isascii():
            is_valid = _check_utf8(np.frombuffer(block, np.uint8))[0] == len(block)
            encoding = "utf-8" if is_valid else _guess_late(block, name, lines_before)
            if not _is_utf8(encoding):
                repairs[f"files read as {encoding} after a start in ASCII"] += 1
        if starts_as_ascii and encoding != _ASCII and not _is_utf8(encoding):
            block = b"".join(_transcode([block], name, encoding))
        if not lines_before:
            block = block.removeprefix(codecs.BOM_UTF8)
        position, lines = _check_utf8(np.frombuffer(block, np.uint8))
        if position < len(block):
            if strict:
                raise _undecodable(name, encoding, lines_before + block.count(10, 0, position) + 1)
            text = block.replace(_UNDECODABLE.encode(errors="surrogatepass"), b"\xff").decode(
                errors="nextword.mark"
            )
            repairs[f"bytes dropped that are not {encoding}"] += text.count(_UNDECODABLE)
            block = text.encode(errors="ignore")
        lines_before += lines
        yield block


def _is_utf8(encoding: str) -> bool:
    return codecs.lookup(encoding).name in ("utf-8", "utf-8-sig")


def _guess_late(block: bytes, name: str, lines_before: int) -> str:
    """Show chardet the text around the first byte that is not ASCII, however late it comes."""
    first = int(np.argmax(np.frombuffer(block, np.uint8) > 0x7F))
    start = max(0, first - _CONTEXT)
    sample = block[start : start + HEAD_SIZE + 1].replace(b"\0", b" ")
    encoding = guess_encoding(sample, name)
    refuse_damaged_utf8(sample, name, encoding, lines_before + block.count(10, 0, start))
    return encoding


def _transcode(chunks: Iterable[bytes], name: str, encoding: str) -> Iterator[bytes]:
    try:
        for text in codecs.iterdecode(chunks, encoding, "nextword.mark"):
            yield text.encode(errors="surrogatepass")
    except UnicodeError as error:  # UTF-16 without the mark that gives its byte order.
        raise NextwordError(
            f"{name} is not {encoding}: {error}. Try another --encoding."
        ) from error


def _undecodable(name: str, encoding: str, line: int) -> NextwordError:
    return NextwordError(
        f"{name} looks like {encoding}, but line {line:,} has a byte that is not. Give the true "
        f"--encoding (cp1252, say), or --encoding {encoding} to drop such bytes."
    )


@kernel
def _check_utf8(text: NDArray[np.uint8]) -> tuple[int, int]:
    """Return where the first invalid character starts (else the length), and the lines passed.

    Several times faster than `bytes.decode`, which builds a string. `text` ends with a line end.
    """
    position = lines = 0
    while position < len(text):
        stretch = text[position : position + _STRIDE]
        bits = np.uint8(0)
        for index in range(len(stretch)):
            bits |= stretch[index]
            lines += stretch[index] == 10
        stop = position + len(stretch)
        if bits < 0x80:
            position = stop
        while position < stop:
            lead = text[position]
            length = 1 if lead < 0x80 else 2 if lead < 0xE0 else 3 if lead < 0xF0 else 4
            if 0x80 <= lead < 0xC2 or lead > 0xF4:
                return position, lines
            # The second byte rules out overlong forms, surrogates and what is past U+10FFFF.
            low = 0xA0 if lead == 0xE0 else 0x90 if lead == 0xF0 else 0x80
            high = 0x9F if lead == 0xED else 0x8F if lead == 0xF4 else 0xBF
            for index in range(position + 1, position + length):
                if not low <= text[index] <= high:
                    return position, lines
                low, high = 0x80, 0xBF
            position += length
    return position, lines
