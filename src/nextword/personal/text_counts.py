"""What a text has to teach: its words and phrases without its secrets, and how they are written."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from nextword.text.characters import encode, fold, tidy
from nextword.text.emoji import EMOJI
from nextword.text.lexicon import lexicon
from nextword.text.sentences import starts_sentence
from nextword.text.tokenizer import END, MARKERS, START, UNKNOWN, WORD, token_spans

LINE_START = MARKERS[START]
Phrase = tuple[str, str, str]
"""Two tokens and the word after them. The first is empty in a phrase of two."""
Span = tuple[int, int]

_GAP = MARKERS[UNKNOWN]
_LOOK_BACK = 12
_LONGEST_WORD = 40


class Use(NamedTuple):
    written: str
    """As it stands, but in small letters if the line is shouted."""
    is_case_chosen: bool
    """False where any word would have capitals, as at the start of a sentence."""


class Line(NamedTuple):
    uses: list[tuple[str, Use]]
    """Each after its folded word."""
    phrases: list[Phrase]


def read_line(line: bytes, withheld: bytes) -> Line:
    """Read a line of UTF-8. A token is a gap if `withheld` has a 1 for any of its bytes."""
    text, read = line.decode("utf-8", "replace"), Line([], [])
    is_shouted = text.isupper() and " " in text.strip()
    earlier, previous = "", LINE_START
    for token, is_word, start, stop in _tokens(line):
        if token == _GAP or 1 in withheld[start:stop]:
            earlier = previous = ""
            continue
        if is_word and token == previous and EMOJI.match(token):
            continue  # A row of one emoji is one use of it.
        if is_word:
            written = line[start:stop].decode("utf-8", "replace")
            before = line[max(0, start - _LOOK_BACK) : start].decode("utf-8", "ignore")
            is_forced = is_shouted or (written[0].isupper() and starts_sentence(before))
            read.uses.append(
                (token, Use(written.lower() if is_shouted else written, not is_forced))
            )
            if previous:
                read.phrases.extend({("", previous, token), (earlier, previous, token)})
        earlier, previous = previous, token
    return read


class TextCounts:
    """The counts of a text, or of only its `typed` spans, judged in the context of all of it.

    A caller that counts much the same text again and again gives a `read` that remembers lines.
    """

    def __init__(
        self,
        text: str = "",
        typed: Sequence[Span] | None = None,
        read: Callable[[bytes, bytes], Line] = read_line,
    ) -> None:
        self.uses: dict[str, list[Use]] = {}
        """By folded word."""
        self.phrases: Counter[Phrase] = Counter()
        if not text or typed == []:
            return
        encoded, withheld = _tidy_and_withhold(text, [(0, len(text))] if typed is None else typed)
        uses, start = defaultdict(list), 0
        for line in encoded.split(b"\n"):
            flags = withheld[start : start + len(line)]
            start += len(line) + 1
            if 0 in flags:
                counted = read(line, flags)
                self.phrases.update(counted.phrases)
                for word, use in counted.uses:
                    uses[word].append(use)
        self.uses = dict(uses)

    def words_unlike(self, other: "TextCounts") -> list[str]:
        """Return the words that the two texts use differently."""
        every = self.uses | other.uses
        return [word for word in every if self.uses.get(word) != other.uses.get(word)]


def context_tokens(text: str) -> tuple[str, ...]:
    """Return the tokens of a text as they stand in phrases."""
    tokens = (token for token, *_ in _tokens(encode(_tidy(text))))
    return tuple(LINE_START if token == MARKERS[END] else token for token in tokens)


def _tidy_and_withhold(text: str, typed: Sequence[Span]) -> tuple[bytes, bytes]:
    """Return tidy UTF-8, and for each byte a 1 if it was not typed or may be part of a secret."""
    # Imported late, so that a command that only suggests does not compile its patterns.
    from nextword.text.secrets import secret_spans

    edges = [0, *itertools.chain.from_iterable(typed), len(text)]
    pieces = [_tidy(text[start:stop]) for start, stop in itertools.pairwise(edges)]
    withheld = bytearray()
    for piece, flag in zip(pieces, itertools.cycle((b"\1", b"\0"))):
        withheld += flag * len(encode(piece))
    tidied = "".join(pieces)
    for start, stop in secret_spans(tidied):
        withheld[start:stop] = b"\1" * (stop - start)
    return encode(tidied), bytes(withheld)


def _tidy(text: str) -> str:
    """Leave emoji their joiners and variation selectors, without which they are drawn otherwise."""
    if text.isascii():
        return tidy(text)
    return "".join(part if at % 2 else tidy(part) for at, part in enumerate(EMOJI.split(text)))


def _tokens(text: bytes) -> Iterator[tuple[str, bool, int, int]]:
    """Yield each folded token, whether it is a word or an emoji, and where it starts and stops."""
    parts, offset = EMOJI.split(text.decode("utf-8", "surrogatepass")), 0
    for at, part in enumerate(parts):
        encoded = encode(part)
        if at % 2:
            yield fold(part), True, offset, offset + len(encoded)
        else:
            for kind, start, stop in token_spans(np.frombuffer(encoded, np.uint8)).tolist():
                written = encoded[start:stop].decode("utf-8", "replace")
                token = MARKERS[kind] if kind < WORD else fold(written)
                if kind == WORD and not _is_wordlike(token):
                    token = _GAP
                yield token, kind == WORD, offset + start, offset + stop
        offset += len(encoded)


def _is_wordlike(token: str) -> bool:
    # `max_iter` is a name, but `sk_live_abc` may be a key: it has two parts that are no words.
    parts = token.split("_") if "_" in token else []
    odd = sum(len(part) > 1 and part not in lexicon("en") for part in parts)
    is_plain = not parts or ("".join(parts).isalpha() and odd < 2)
    return len(token) <= _LONGEST_WORD and is_plain and token.lstrip("#")[:1].isalpha()
