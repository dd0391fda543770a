"""Opening a corpus: finding its sources, and keeping them to one language."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from nextword.corpus.filters import add_cleaning
from nextword.corpus.groups import split_tables
from nextword.corpus.inputs import Found
from nextword.corpus.overwriting import find_inputs
from nextword.corpus.readers.counts import NO_COUNTS
from nextword.corpus.reading import MIXED, Reading
from nextword.corpus.source import LANGUAGE_SAMPLE, Source, examine
from nextword.corpus.streams import EmptyError, NoTextError
from nextword.errors import NextwordError
from nextword.files import Inputs
from nextword.outputs import Output
from nextword.text.cleaning import Cleaner, Cleaning
from nextword.text.language import language_of
from nextword.text.wordlists import LISTED_LANGUAGES

# As in final/en_US/en_US.blogs.txt.
_LOCALE = re.compile(rf"(?:^|[/\\])({'|'.join(LISTED_LANGUAGES)})_[A-Z]{{2}}\.[^/\\]*$")


@dataclass(frozen=True)
class Corpus:
    sources: list[Source]
    language: str
    """An ISO 639 code, or "" if it cannot be told."""
    skipped: list[str]
    """A sentence for each file that was found but is left out."""
    cleaner: Cleaner
    tables: list[Source] = field(default_factory=list)
    """Those that `--by` split. Their rows are among the sources, in groups."""

    def notes(self, *, uses_counts: bool = False) -> list[str]:
        """Return a sentence for each guess that was made about a file, and each file left out."""
        wrapped = [source.name for source in self.sources if source.is_hard_wrapped]
        others = f" and {len(wrapped) - 1:,} more" if len(wrapped) > 1 else ""
        hints = [
            f"The lines of {name}{others} break in mid-sentence. Give --paragraphs to join them."
            for name in wrapped[:1]
        ]
        skipped = [f"Skipped: {reason}" for reason in self.skipped]
        guesses = (source.note(uses_counts) for source in self.tables + self.sources)
        return hints + skipped + [*filter(None, guesses)]

    def doubts(self) -> list[str]:
        return [source.doubt for source in self.tables + self.sources if source.doubt]

    def repairs(self) -> Counter[str]:
        """Return what was repaired or skipped in all, once the sources have been read."""
        total = Counter({"files skipped": len(self.skipped)})
        for source in self.tables + self.sources:
            total.update(source.repairs)
        return +total


def open_corpus(
    inputs: Inputs,
    reading: Reading | None = None,
    cleaning: Cleaning | None = None,
    outputs: Sequence[Output] = (),
) -> Corpus:
    """Find and check the inputs, reading only their beginnings unless cleaning needs more.

    A string or a path names a file, folder, glob or URL, and so do the items of a list, unless
    they are plainly sentences. Any other iterable of strings is text, a document an item.
    The run's `outputs` must not overwrite any input.
    """
    reading, cleaning = reading or Reading(), cleaning or Cleaning()
    return open_found(find_inputs(inputs, reading, cleaning, outputs), reading, cleaning)


def open_list(inputs: Inputs) -> list[Source]:
    """Open a list that the user keeps, such as of blocked words. It may be empty as yet."""
    try:
        return open_corpus(inputs, Reading(lang=MIXED, format="text")).sources
    except EmptyError:
        return []


def open_found(inputs: list[Found], reading: Reading, cleaning: Cleaning | None) -> Corpus:
    examined: list[tuple[Source, str]] = []
    skipped: list[str] = []
    pooled_sample = ""
    for found in inputs:
        try:
            source, sample = examine(found, reading)
        except NoTextError as error:
            if found.named:
                raise
            skipped.append(str(error))
            continue
        locale = _LOCALE.search(source.name)
        examined.append((source, source.language or (locale[1] if locale else language_of(sample))))
        if len(pooled_sample) < LANGUAGE_SAMPLE:
            pooled_sample += sample + "\n"
    if not examined:
        raise NoTextError(f"None of the files holds text. {skipped[0]}")

    has_counts = any(source.count_column is not None for source, _ in examined)
    if reading.count_column not in (None, NO_COUNTS) and not has_counts:
        raise NextwordError(
            f"{examined[0][0].name} is not a table with a column {reading.count_column!r}. Leave "
            "out --count-column, or say what the file is with --format csv, tsv or frequencies."
        )
    language = _choose_language(examined, reading.language)
    sources: list[Source] = []
    is_present = any(own == language for _, own in examined)
    for source, own in examined:
        if own in (language, "") or not is_present:
            source.number = len(sources)
            sources.append(source)
        else:
            skipped.append(f"{source.name} is in {own}, not {language}.")
    # Files that are too short to tell one by one may be enough together.
    language = language or language_of(pooled_sample)
    language = "" if language == MIXED else language
    sources, tables = split_tables(sources, reading)
    cleaner = add_cleaning(sources, cleaning or Cleaning(), language)
    return Corpus(sources, language, skipped, cleaner, tables)


def _choose_language(examined: list[tuple[Source, str]], wanted: str) -> str:
    examples = {language: source.name for source, language in reversed(examined) if language}
    # With one language at hand, the user's word overrules our guess.
    if wanted == MIXED or wanted in examples or len(examples) <= 1:
        return wanted or next(iter(examples), "")
    listed = ", ".join(f"{language} ({name})" for language, name in sorted(examples.items())[:6])
    problem = f"No input is in {wanted}" if wanted else "The inputs are in several languages"
    raise NextwordError(f"{problem}: found {listed}. Pick one with --lang, or --lang {MIXED}.")
