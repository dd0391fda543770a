"""What looks like a secret or a personal detail, to training, the report and learning alike.

docs/privacy.md states the rule and its limits.
"""

import functools
import re
from collections.abc import Iterator

import numpy as np

from nextword.text.characters import encode, fold
from nextword.text.codes import CUE, SECRET, Cues, Spans, find_codes_and_cues
from nextword.text.stopwords import stop_words
from nextword.text.tokenizer import EMAIL, GAP, HANDLE, LOST_STOP, token_spans
from nextword.text.wordlists import LISTED_LANGUAGES

# These count with any ending and inside a compound, as in `salasanani` and `Routerpasswort`.
_STEMS = (
    "password", "passphrase", "passcode", "passwd", "passwort", "kennwort", "geheimzahl",
    "zugangscode", "salasan", "tunnusluku", "tunnusluvu", "парол", "contraseña", "wachtwoord",
)  # fmt: skip
_WORDS = (
    "pin", "pwd", "pw", "cvv", "cvc", "пин", "mot de passe", "api key", "apikey", "api token",
    "secret key", "private key", "access key", "access token", "access code", "auth token",
    "bearer token", "client secret", "license key", "licence key", "recovery phrase",
    "recovery code", "seed phrase", "security code", "wifi key",
)  # fmt: skip
_NAME = (
    rf"(?:{'|'.join(_STEMS)})[^\W\d_]*"
    rf"|(?<![^\W_])(?:{'|'.join(_WORDS).replace(' ', '[ _-]')})(?![^\W_])"
)
_IS = r"(?:is|was|are|ist|war|lautet|est|es)"
_IN_SENTENCE = r"(?:(?![.!?]\s)[^\n])"
_REACH = 80
_LONGEST_PHRASE = 6

_NAMED = re.compile(rf"(?i){_NAME}")
# What leads from a name to its value. Cleaning may have left a gap in its place.
_LINKS = [
    re.compile(f"(?i){link}")
    for link in (
        rf"[\w '’\"*()-]{{0,40}}?(?:\b{_IS}\b[ :]*|[:=]+ *)",
        rf"(?:['’]s | [-–—] | *[?{GAP}{LOST_STOP}]| +(?=[\"“„«'‘]\w|\S*\d))",
        r"(?<=[а-я]) ",  # Russian needs no verb.
    )
]
# These words are links only after the right opening. Elsewhere they are English prepositions.
_LINK_WITH_OPENING = re.compile(
    rf"(?i)(?:(?:chang\w+|set) (?:\w+ ){{0,2}}(?:{_NAME}) to|(?:salasan|tunnusl)\w+ (?:on|oli)) "
)
# As in `sunflower is my password`.
_VALUE_FIRST = re.compile(rf"(?i)(\S+) {_IS} (?:my|our|the|his|her|mein|das) (?:\w+ )?$")
_CHUNK = re.compile(r"\S+")
_PUNCTUATION = "\"'“”„«»‘’()[]*.,;:!?"
_ENDS_VALUE = re.compile(r"\d|[.,;!?\"”»)]$")
# Its country and check digits, then groups of four. The third has a digit, unlike a word.
_IBAN = re.compile(
    r"[A-Za-z]{2}\d\d(?:\s[A-Za-z\d]{4})(?:\s(?=[A-Za-z]*\d)[A-Za-z\d]{4})"
    r"(?:\s(?:[A-Z\d]{4}|[a-z\d]{0,3}\d[a-z\d]{0,3})\b){1,6}".replace(r"\s", r"[ \xa0\u202f]")
)
# Seven digits or more, however they are grouped; and addresses with a login or a query.
_DETAIL = re.compile(
    rb"[+(]{0,2}\d(?:(?:[ ()./-]|\xc2\xa0|\xe2\x80[\x90-\x93\xaf]){0,3}\d){6,}|\S*(?:/\S*\?\S|@)\S+"
)

# A line that ends with neither a value nor a full stop is a heading, as `Password for the wifi` is.
# The value is then on the next line that has words.
_REST_OF_HEADING = rf"(?:(?! {_IS} +\S)[\w '()-]){{0,40}}[^\w.!\n]*\n\W*"
_OPENING = rf"({_NAME})(?:{_REST_OF_HEADING}|\s*[:=?]\s*)?"
# A second name within the reach of the first starts the reach anew.
NAME_AND_REACH = re.compile(
    rf"(?i){_OPENING}(?:(?:{_IN_SENTENCE}{{0,{_REACH}}}?|{_IN_SENTENCE}{{{_REACH}}}\S*?){_OPENING})*"
    rf"{_IN_SENTENCE}{{0,{_REACH}}}\S*"
)


def find_secrets(text: bytes) -> Spans:
    """Return the codes, keys, account numbers and named values in lines of UTF-8.

    Each line is judged alone, so it does not matter how a corpus is cut into blocks.
    """
    spans = find_codes_and_cues(np.frombuffer(text, np.uint8), _cues())
    is_cue = spans[:, 2] == CUE
    found = [(*span, SECRET) for at in spans[is_cue, 0].tolist() for span in _at_cue(text, at)]
    return np.concatenate((spans[~is_cue], np.array(found, np.int64).reshape(-1, 3)))


def find_details(text: bytes) -> list[tuple[int, int]]:
    """Return the long numbers and the addresses of people, which only a quoted line can show.

    To a model and to a personal dictionary each is a marker, such as `<number>`.
    """
    tokens = token_spans(np.frombuffer(text, np.uint8))
    is_address = (tokens[:, 0] == EMAIL) | (tokens[:, 0] == HANDLE)
    addresses = [(start, stop) for _, start, stop in tokens[is_address].tolist()]
    return addresses + [match.span() for match in _DETAIL.finditer(text)]


def replace_spans(text: bytes, spans: list[tuple[int, int]], replacement: str) -> str:
    """Return the text with one replacement for each run of spans that touch or overlap."""
    pieces, read = [], -1
    for start, stop in sorted(spans):
        if start > read:
            pieces += [text[max(read, 0) : start], encode(replacement)]
        read = max(read, stop)
    return b"".join([*pieces, text[max(read, 0) :]]).decode("utf-8", "surrogatepass")


def secret_spans(text: str) -> list[tuple[int, int]]:
    """Return where one person's text, in UTF-8, has secrets, and all that follows their names.

    That is more than `find_secrets` finds, since no corpus is at hand to vouch for common words.
    """
    encoded, read, size = encode(text), 0, 0
    spans = [(start, stop) for start, stop, _ in find_secrets(encoded).tolist()]
    for match in NAME_AND_REACH.finditer(text):
        start = size + len(encode(text[read : match.end(1)]))
        read, size = match.end(), start + len(encode(text[match.end(1) : match.end()]))
        spans.append((start, size))
    return spans


@functools.cache
def _cues() -> Cues:
    # A cue has four bytes or more, so a short name takes in what stands around it.
    return Cues.of({2: f" {name} ", 3: f"{name} "}.get(len(name), name) for name in _STEMS + _WORDS)


@functools.cache
def _function_words() -> frozenset[str]:
    return frozenset({"now", "still", "just"}).union(*map(stop_words, LISTED_LANGUAGES))


def _at_cue(text: bytes, at: int) -> Iterator[tuple[int, int]]:
    """Yield the account number that starts here, or the values of the name that does."""
    at += at < 0 or (text[at] < 0x80 and not text[at : at + 1].isalpha())  # The space of ` pw `.
    # A character that an excerpt cuts in two must keep its length in bytes.
    before, after = (
        piece.decode("utf-8", "surrogateescape")
        for piece in (text[max(0, at - _REACH) : at], text[at : at + 6 * _REACH])
    )
    before, after = before.rpartition("\n")[2], after.partition("\n")[0]
    line = before + after
    if name := _NAMED.match(line, len(before)):
        spans = list(_values(line, name))
    else:
        spans = [iban.span()] if (iban := _IBAN.match(line, len(before))) else []
    for start, stop in spans:
        origin = at - _size(before)
        yield origin + _size(line[:start]), origin + _size(line[:stop])


def _size(text: str) -> int:
    return len(text.encode("utf-8", "surrogateescape"))


def _values(line: str, name: re.Match[str]) -> Iterator[tuple[int, int]]:
    links = [link.match(line, name.end()) for link in _LINKS]
    for link in filter(None, [*links, *_LINK_WITH_OPENING.finditer(line)]):
        yield from _value_from(line, link.end())
    first = _VALUE_FIRST.search(line, 0, name.start())
    if first and not _is_function_word(first[1]):
        yield first.span(1)


def _value_from(line: str, at: int) -> Iterator[tuple[int, int]]:
    """Yield the first run of words that are not function words, up to the end of the clause."""
    has_begun = False
    for _, chunk in zip(range(_LONGEST_PHRASE), _CHUNK.finditer(line, at), strict=False):
        if not _is_function_word(chunk[0]):
            has_begun = True
            yield chunk.span()
        elif has_begun:
            return
        if _ENDS_VALUE.search(chunk[0]):
            return


def _is_function_word(chunk: str) -> bool:
    word = fold(chunk.strip(_PUNCTUATION))
    return not any(map(str.isalnum, word)) or word in _function_words()
