"""Checking the options of a report."""

from dataclasses import dataclass

from nextword.errors import NextwordError
from nextword.options.arguments import ExploreOptions
from nextword.text.tokenizer import MARKERS, tokenize


@dataclass(frozen=True, kw_only=True)
class ReportOptions(ExploreOptions):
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
