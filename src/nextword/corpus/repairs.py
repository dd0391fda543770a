"""Undoing the damage that text suffers on its way through other programs."""

import codecs
import html.entities
import re
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from nextword.kernels import inner_kernel, kernel
from nextword.text.characters import code_point_at

_STRIDE = 8192
_CONTEXT = 2000
_AMPERSAND, _LESS_THAN, _ESCAPE = b"&<\x1b"

_R_ESCAPES = re.compile(r"(?:<U\+(?:[0-9A-F]{4}|000[0-9A-F]{5})>)+")
_R_BYTES = re.compile(r"(?:<[c-f][0-9a-f]>(?:<[89ab][0-9a-f]>|<U\+00[89AB][0-9A-F]>)+)+")
_ENTITY = re.compile(r"&(?:amp;)*(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|[A-Za-z][A-Za-z0-9]{1,30};)")

# The tags that scraped text is left with. Not <s>, which is ordinary text here.
_ATTRIBUTES = r"""(?:\s+[\w-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\s<>"']+))*\s*/?>"""
_INLINE_MARKUP = re.compile(rf"</?(?i:a|b|i|u|em|strong|span|font){_ATTRIBUTES}|\x1b\[[0-9;]*m")
_BLOCK_MARKUP = re.compile(rf"</?(?i:br|p|div|li|ul|ol|h[1-6]|img|blockquote){_ATTRIBUTES}")


def _as_read_in(encoding: str, first: int, last: int) -> str:
    return bytes(range(first, last + 1)).decode(encoding, "ignore")


# UTF-8 that was read in a Windows code page shows as a lead character and then a trailing one.
# These pairs only pick the lines that are worth showing to ftfy, which decides.
_MOJIBAKE_PAIRS = [
    (
        _as_read_in("cp1252", 0xC2, 0xF4),
        _as_read_in("cp1252", 0x80, 0x9F) + _as_read_in("latin-1", 0x80, 0xBF),
    ),
    ("РСвГ", _as_read_in("cp1251", 0x80, 0xBF)),
    ("ÃÂ", " "),
]
_MOJIBAKE = re.compile("|".join(f"[{leads}][{trails}]" for leads, trails in _MOJIBAKE_PAIRS))

# Windows punctuation that was read as Latin-1 became control characters. U+0085 is a true one.
_PUNCTUATION = {
    chr(code): character
    for code in range(0x80, 0xA0)
    if code != 0x85 and (character := _as_read_in("cp1252", code, code))
}
_LOST_PUNCTUATION = re.compile(f"[{''.join(_PUNCTUATION)}]")


def _pair_table() -> NDArray[np.uint8]:
    """Return, by code point, a bit for each kind of pair that it leads, and that it trails."""
    table = np.zeros((2, 0x2200), np.uint8)
    for kind, sides in enumerate(_MOJIBAKE_PAIRS):
        for side, characters in enumerate(sides):
            table[side, list(map(ord, characters))] |= 1 << kind
    return table


_PAIR_TABLE = _pair_table()


def repair(block: bytes, repairs: Counter[str]) -> bytes:
    """Return a block of valid UTF-8 lines, mended, and count what was done."""
    suspects, controls = _scan(np.frombuffer(block, np.uint8), _PAIR_TABLE)
    if controls:
        repairs["control bytes read as spaces"] += controls
    pieces: list[bytes | memoryview] = []
    done = 0
    for position in suspects.tolist():
        if position >= done:
            start, end = _surroundings(block, position, done)
            mended = _repair_text(block[start:end].decode(), repairs)
            pieces += memoryview(block)[done:start], mended.encode()
            done = end
    return b"".join([*pieces, memoryview(block)[done:]]) if pieces else block


def _surroundings(block: bytes, position: int, earliest: int) -> tuple[int, int]:
    """Return the bounds of the line at a position or, in a long line, of the words nearby."""
    near = max(earliest, position - _CONTEXT)
    start = block.rfind(b"\n", near, position) + 1
    if not start:
        start = max(earliest, *(block.rfind(gap, earliest, near) + 1 for gap in (b" ", b"\n")))
    end = block.find(b"\n", position, position + _CONTEXT)
    if end < 0:
        gap = re.compile(rb"[ \n]").search(block, position + _CONTEXT)
        end = gap.start() if gap else len(block) - 1
    return start, end


def _repair_text(text: str, repairs: Counter[str]) -> str:
    for label, mend in (
        ("lines with R's <U+...> escapes decoded", _decode_r_escapes),
        ("lines with HTML tags or colour codes removed", _remove_markup),
        ("lines with HTML entities decoded", _decode_entities),
        ("lines with mojibake repaired", _fix_mojibake),
        ("lines with Windows punctuation restored", _restore_punctuation),
        ("lines with byte order marks removed", _remove_marks),
    ):
        if (mended := mend(text)) != text:
            repairs[label] += 1
            text = mended.replace("\n", " ").replace("\r", " ")
    return text


def _decode_r_escapes(text: str) -> str:
    def from_bytes(match: re.Match[str]) -> str:
        encoded = bytes.fromhex("".join(re.findall(r"(\w\w)>", match[0])))
        try:
            return _join_surrogates(encoded.decode(errors="surrogatepass"))
        except UnicodeDecodeError:
            return match[0]

    def from_code_points(match: re.Match[str]) -> str:
        codes = re.findall(r"\+(\w+)", match[0])
        return _join_surrogates("".join(chr(int(code, 16)) for code in codes))

    return _R_ESCAPES.sub(from_code_points, _R_BYTES.sub(from_bytes, text)) if "<" in text else text


def _join_surrogates(text: str) -> str:
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _remove_markup(text: str) -> str:
    is_marked = "<" in text or "\x1b" in text
    return _BLOCK_MARKUP.sub(" ", _INLINE_MARKUP.sub("", text)) if is_marked else text


def _decode_entities(text: str) -> str:
    def decoded(match: re.Match[str]) -> str:
        # html.unescape alone would also take the "&not" out of "&notable;".
        if match[1].startswith("#") or match[1] in html.entities.html5:
            return html.unescape("&" + match[1])
        return "&" + match[1]

    return _ENTITY.sub(decoded, text) if "&" in text else text


def _fix_mojibake(text: str) -> str:
    if not _MOJIBAKE.search(text):
        return text
    import ftfy

    return ftfy.fix_encoding(text)


def _restore_punctuation(text: str) -> str:
    return _LOST_PUNCTUATION.sub(lambda match: _PUNCTUATION[match[0]], text)


def _remove_marks(text: str) -> str:
    return text.replace(codecs.BOM_UTF8.decode(), "")


@kernel
def _scan(text: NDArray[np.uint8], pairs: NDArray[np.uint8]) -> tuple[NDArray[np.int64], int]:
    """Return the positions that may need repair, and the number of control bytes."""
    suspects = np.empty(len(text), np.int64)  # Only the pages that get written cost memory.
    found = controls = 0
    marks = np.zeros(_STRIDE, np.uint8)
    eights = marks.view(np.uint64)
    for start in range(0, len(text), _STRIDE):
        stretch = text[start : start + _STRIDE]
        # Free of branches, so that it compiles to vector instructions.
        for index in range(len(stretch)):
            byte = stretch[index]
            is_marker = (byte == _AMPERSAND) | (byte == _LESS_THAN)
            marks[index] = is_marker | (byte >= 0xC2) | ((byte < 32) & (byte != 10) & (byte != 9))
        for eight in range(len(eights)):
            if not eights[eight]:
                continue
            for index in range(8 * eight, min(8 * eight + 8, len(stretch))):
                if stretch[index] < 32 and stretch[index] != _ESCAPE:
                    controls += marks[index]
                elif marks[index] and _is_suspect(text, start + index, pairs):
                    suspects[found] = start + index
                    found += 1
    return suspects[:found].copy(), controls


@inner_kernel
def _is_suspect(text: NDArray[np.uint8], position: int, pairs: NDArray[np.uint8]) -> bool:
    # The line end that closes every block stops each look ahead.
    if text[position] == _AMPERSAND:
        for end in range(position + 1, position + 34):
            if text[end] == ord(";") or text[end] <= ord(" ") or text[end] == _AMPERSAND:
                return bool(text[end] == ord(";") and end > position + 2)
        return False
    if text[position] < 0x80:
        return bool(ord("A") <= text[position + 1] <= ord("z") or text[position + 1] == ord("/"))
    code, length = code_point_at(text, position)
    if code < 0xA0 or code == 0xFEFF:
        return True
    if code >= pairs.shape[1] or not pairs[0, code]:
        return False
    following, _ = code_point_at(text, position + length)
    return bool(following < pairs.shape[1] and pairs[0, code] & pairs[1, following])
