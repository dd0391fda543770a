"""Reading the entries of an ARPA file."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from nextword.errors import NextwordError
from nextword.formats.arpa_export import LANGUAGE_NOTE, SCORES_NOTE
from nextword.model.tables import MAX_ORDER, NEVER, Floats
from nextword.text.characters import Bytes
from nextword.text.strings import Ids, Positions, Strings, number_spans

_HEADING = re.compile(rb"(?m)^[ \t]*\\(data|end|\d{1,3}-grams:)\\?[ \t]*\n")
_COUNT = re.compile(rb"ngram\s+(\d{1,3})\s*=\s*(\d{1,18})")
_IRSTLM_MARK = re.compile(rb"(?m)^iARPA[ \t]*$")
_LANGUAGE = re.compile(rb"(?m)^%s([a-z]{2,5})[ \t]*$" % LANGUAGE_NOTE)
_BLANKS = np.isin(np.arange(256), list(b" \t\n"))


class Entries(NamedTuple):
    """The n-grams of one order."""

    words: Ids
    """A row for each, of positions among the unigrams."""
    probabilities: Floats
    backoffs: Floats


@dataclass
class ArpaReader:
    name: str
    words: dict[str, int] = field(default_factory=dict)
    normalised: bool = True
    language: str = ""
    """As our own export names it."""
    _declared: dict[int, int] = field(default_factory=dict)
    _pieces: list[list[Entries]] = field(default_factory=list)
    _section: bytes = b""
    _line: int = 1

    def read(self, blocks: Iterable[bytes]) -> list[Entries]:
        """Return the entries of each order, given blocks of whole lines of valid UTF-8."""
        for block in blocks:
            pieces = _HEADING.split(block) if b"\\" in block else [block]
            for heading, body in zip([b"", *pieces[1::2]], pieces[::2], strict=True):
                # A comment above the data may show the headings, as the CMU toolkit's does.
                if heading and not self._section and heading != b"data":
                    self._line += 1
                elif heading:
                    self._enter(heading)
                self._read_body(body)
                self._line += body.count(b"\n")
        return self._finish()

    def _enter(self, heading: bytes) -> None:
        expected = [b"end", b"%d-grams:" % (len(self._pieces) + 1)]
        if self._section and (heading not in expected or self._section == b"end"):
            raise self._fault(0, f"\\{heading.decode()} is out of place")
        if heading.endswith(b":"):
            if len(self._pieces) == MAX_ORDER:
                raise self._fault(0, f"nextword's models go up to order {MAX_ORDER}")
            no_words = np.empty((0, len(self._pieces) + 1), np.uint32)
            self._pieces.append([Entries(no_words, *np.empty((2, 0), np.float32))])
        self._section = heading
        self._line += 1

    def _read_body(self, body: bytes) -> None:
        if not self._section:
            if _IRSTLM_MARK.search(body):
                raise NextwordError(
                    f"{self.name} is in IRSTLM's iARPA format, whose values are not ARPA's. "
                    "Convert it first: compile-lm --text=yes FILE NEW.arpa"
                )
            self.normalised &= SCORES_NOTE not in body
            if named := _LANGUAGE.search(body):
                self.language = named[1].decode()
        elif self._section == b"data":
            self._declared |= {int(order): int(count) for order, count in _COUNT.findall(body)}
        elif self._section.endswith(b":"):
            self._pieces[-1].append(self._parse(np.frombuffer(body, np.uint8).copy()))

    def _parse(self, text: Bytes) -> Entries:
        order = len(self._pieces)
        edges = np.flatnonzero(np.diff(_BLANKS[text], prepend=True, append=True))
        starts, stops = edges[::2], edges[1::2]
        fields = np.diff(starts.searchsorted(np.flatnonzero(text == ord("\n"))), prepend=0)
        lines = np.flatnonzero(fields)
        firsts, extra = (np.cumsum(fields) - fields)[lines], fields[lines] - order - 1
        if len(wrong := lines[(extra < 0) | (extra > 1)]):
            raise self._fault(wrong[0], f"expected a probability, {order} word(s), and a backoff")

        def numbers(places: Positions, their_lines: Positions) -> Floats:
            return self._numbers(
                Strings.from_spans(text, starts[places], stops[places]), their_lines
            )

        probabilities, backoffs = numbers(firsts, lines), np.zeros(len(lines), np.float32)
        backoffs[extra > 0] = numbers(firsts[extra > 0] + order + 1, lines[extra > 0])
        # Some toolkits round a probability of 1 to just above it.
        if len(wrong := lines[probabilities > 0.01]):
            raise self._fault(wrong[0], "a log10 probability cannot be above 0")

        places = (firsts[:, None] + np.arange(1, order + 1)).ravel()
        distinct, local_ids = number_spans(text, starts[places], stops[places])
        if order == 1:
            for word in distinct.tolist():
                self.words.setdefault(word, len(self.words))
        ids = np.array([self.words.get(word, -1) for word in distinct.tolist()], np.int64)[
            local_ids
        ]
        if len(wrong := np.flatnonzero(ids < 0)):
            word = distinct.at(local_ids[wrong[0]])
            raise self._fault(lines[wrong[0] // order], f"{word[:40]!r} is not among the 1-grams")
        return Entries(ids.astype(np.uint32).reshape(-1, order), probabilities, backoffs)

    def _numbers(self, strings: Strings, lines: Positions) -> Floats:
        written = strings.tolist()
        values = np.full(len(written), np.nan)
        try:
            values[:] = list(map(float, written))
        except ValueError:
            values[:] = list(map(_number_or_nan, written))
        if len(wrong := np.flatnonzero(~(values < -NEVER))):
            raise self._fault(lines[wrong[0]], f"{written[wrong[0]][:40]!r} is not a log10 value")
        return np.maximum(values, NEVER).astype(np.float32)

    def _finish(self) -> list[Entries]:
        if not self._section:
            raise NextwordError(f"{self.name} is not an ARPA file: it has no \\data\\ line.")
        if self._section != b"end":
            raise NextwordError(
                f"{self.name} is incomplete: it has no \\end\\ line. Copy it again."
            )
        orders = [Entries(*map(np.concatenate, zip(*p, strict=True))) for p in self._pieces]
        found = {order: len(entries.words) for order, entries in enumerate(orders, 1)}
        for order in sorted(found | self._declared):
            if found.get(order, 0) != self._declared.get(order, 0):
                raise NextwordError(
                    f"{self.name} has {found.get(order, 0):,} {order}-grams, but its header "
                    f"promises {self._declared.get(order, 0):,}."
                )
        if not self.words:
            raise NextwordError(f"{self.name} has no words.")
        return orders

    def _fault(self, lines_in: int, cause: str) -> NextwordError:
        return NextwordError(f"{self.name}, line {self._line + lines_in:,}: {cause}.")


def _number_or_nan(written: str) -> float:
    try:
        return float(written)
    except ValueError:
        return np.nan
