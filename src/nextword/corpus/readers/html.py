"""HTML: the text that a browser shows, with a document for each paragraph, cell or list item."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser

from nextword.corpus.input_file import InputFile

Attributes = dict[str, str | None]


def _tags(names: str) -> frozenset[str]:
    return frozenset(names.split())


_UNSEEN = _tags(
    "script style title template noscript svg math iframe object canvas audio video select "
    "datalist rt rp xml"
)
_BLOCKS = _tags(
    "address article aside blockquote body br button caption center dd details dialog div dl dt "
    "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main menu nav "
    "ol p pre section summary table td textarea th tr ul"
)
_VOID = _tags("area base br col embed hr img input link meta param source track wbr")
# End tags that may be left out, each with the start tags that stand in for it.
_ENDED_BY = {
    "p": _BLOCKS - {"br", "button", "textarea"},
    "li": _tags("li"),
    "tr": _tags("tr"),
    **dict.fromkeys(("dd", "dt"), _tags("dd dt")),
    **dict.fromkeys(("td", "th"), _tags("td th tr")),
    **dict.fromkeys(("rp", "rt"), _tags("rp rt")),
}
_HIDING_STYLE = re.compile(r"(?i)display\s*:\s*none|visibility\s*:\s*hidden")


def read(file: InputFile) -> Iterator[str]:
    return filter(None, VisibleText().lines(block.decode() for block in file.blocks()))


class VisibleText(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._open: list[tuple[str, bool]] = []
        """The open elements, and whether each is hidden."""
        self._open_counts: Counter[str] = Counter()

    def lines(self, markup: Iterable[str]) -> Iterator[str]:
        for part in markup:
            self.feed(part)
            *finished, unfinished = "".join(self.pieces).split("\n")
            self.pieces = [unfinished]
            yield from (" ".join(line.split()) for line in finished)
        self.close()
        yield from (" ".join(line.split()) for line in "".join(self.pieces).split("\n"))

    def hides(self, tag: str, attributes: Attributes) -> bool:
        is_styled_away = bool(_HIDING_STYLE.search(attributes.get("style") or ""))
        return tag in _UNSEEN or "hidden" in attributes or is_styled_away

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        while self._open and tag in _ENDED_BY.get(self._open[-1][0], ()):
            self.handle_endtag(self._open[-1][0])
        is_hidden = self._is_hidden() or self.hides(tag, dict(attrs))
        if tag in _BLOCKS and not is_hidden:
            self.pieces.append("\n")
        if tag not in _VOID:
            self._open.append((tag, is_hidden))
            self._open_counts[tag] += 1

    def handle_endtag(self, tag: str) -> None:
        closed = None
        while self._open_counts[tag] and closed != tag:
            closed, was_hidden = self._open.pop()
            self._open_counts[closed] -= 1
            if closed in _BLOCKS and not was_hidden:
                self.pieces.append("\n")

    def handle_data(self, data: str) -> None:
        if not self._is_hidden():
            self.pieces.append(data if self._open_counts["pre"] else data.replace("\n", " "))

    def parse_marked_section(self, i: int, report: int = 1) -> int:
        # Browsers take `<![...>` for a comment. Older Pythons raise an error for most of these.
        return self.parse_bogus_comment(i, report)  # type: ignore[arg-type]

    def _is_hidden(self) -> bool:
        return bool(self._open) and self._open[-1][1]
