"""Checking the options that say how inputs are read and sampled."""

import re
from dataclasses import dataclass

from nextword.errors import NextwordError
from nextword.options.text import ReadingOptions

MIXED = "mixed"


@dataclass(frozen=True, kw_only=True)
class Reading(ReadingOptions):
    def __post_init__(self) -> None:
        if self.lang and not re.fullmatch(rf"(?i){MIXED}|[a-z]{{2,3}}([_-]\w+)?", self.lang):
            raise NextwordError(f"--lang takes a code such as en or de_DE, not {self.lang!r}.")
        if self.encoding:
            try:
                "a".encode(self.encoding)
            except (LookupError, ValueError):
                raise NextwordError(
                    f"--encoding takes a name such as utf-8 or cp1252, not {self.encoding!r}."
                ) from None
        if self.format:
            from nextword.corpus.readers import FORMATS, TEXT  # The readers import this module.

            if self.format not in (names := [TEXT, *FORMATS]):
                raise NextwordError(f"--format takes {', '.join(names)}, not {self.format!r}.")
        if self.sample is not None and not 0 < self.sample <= 1:
            raise NextwordError(
                f"--sample takes a fraction such as 0.1, not {self.sample:g}. "
                "For a number of lines, use --sample-lines."
            )
        if self.sample is not None and self.sample_lines is not None:
            raise NextwordError("Give --sample or --sample-lines, not both.")
        for option, value, least in [
            ("--first-lines", self.first_lines, 1),
            ("--sample-lines", self.sample_lines, 1),
            ("--seed", self.seed, 0),
        ]:
            if value is not None and value < least:
                raise NextwordError(f"{option} must be at least {least}, not {value}.")

    @property
    def language(self) -> str:
        """`lang` without its region."""
        return re.split("[_-]", self.lang or "")[0].lower()
