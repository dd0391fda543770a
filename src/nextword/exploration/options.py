"""What can be chosen about a report."""

from collections.abc import Sequence
from dataclasses import dataclass

from nextword.errors import NextwordError
from nextword.text.tokenizer import MARKERS, tokenize


@dataclass(frozen=True, kw_only=True)
class ReportOptions:
    branch: str | Sequence[str] | None = None
    """The words whose continuations are drawn. By default, the language's `he` and `she`."""
    show_profanity: bool = False
    table_rows: int = 100_000
    """The most rows in the table of each order from 2."""

    def __post_init__(self) -> None:
        if not isinstance(self.table_rows, int) or self.table_rows < 1:
            raise NextwordError(f"--table-rows must be 1 or more, not {self.table_rows!r}.")
        self.branch_words()

    def branch_words(self) -> list[str]:
        given = [self.branch] if isinstance(self.branch, str) else self.branch or []
        words = [word for item in given for word in tokenize(item.replace(",", " "))]
        for word in words:
            if word in MARKERS or not any(map(str.isalpha, word)):
                raise NextwordError(f"--branch takes words such as he,she, and {word} is not one.")
        return list(dict.fromkeys(words))
