"""Android's `.combined` word lists: a header, then a line for each word and each of its bigrams.

dictionary=main:de,locale=de,description=Deutsch
 word=guten,f=140
  bigram=Morgen,f=120
"""

import re
from collections.abc import Iterator

from nextword.corpus.blocks import CountedText
from nextword.corpus.input_file import InputFile
from nextword.errors import NextwordError

# `f` is the logarithm of a count. The format's sample file says that a step is a factor of 1.15,
# but Android's own lists are flatter: their rarest words have 14, 23, 28, 31 and so on, which are
# the counts 1, 2, 3 and 4 at 8.5 steps for each doubling.
STEPS_PER_DOUBLING = 8.5
MAX_FREQUENCY = 255

_ENTRY = re.compile(r"\s*(word|bigram)=(.+?)((?:,\w+=[^,]*)+),*\s*")
_FREQUENCY = re.compile(r",f=(\d+)(?=,|$)")
_OFFENSIVE = re.compile(
    rb"word=([^\n,]+),(?:[^\n]*,)?(?:(?:possibly_offensive|blacklisted)=true|f=0(?!\d))"
)
_LOCALE = re.compile(r"(?m)^\s*(?:dictionary=.*,)?locale=([a-z]{2,3})(?![a-z])")
# Android keeps some codes that ISO 639 has replaced.
_RENAMED = {"iw": "he", "in": "id", "ji": "yi"}


def read(file: InputFile) -> Iterator[CountedText]:
    file.count_column = ""
    locale = _LOCALE.search("\n".join(file.sample[0][:100]))
    file.language = _RENAMED.get(locale[1], locale[1]) if locale else ""
    word, followers = "", dict[str, int]()
    for number, line in enumerate(file.lines(), 1):
        if not line.lstrip().startswith(("word=", "bigram=")):
            continue
        entry = _ENTRY.fullmatch(line)
        frequency = entry and _FREQUENCY.search(entry[3])
        if not (entry and frequency and int(frequency[1][:9]) <= MAX_FREQUENCY):
            raise NextwordError(
                f"Line {number:,} of {file.name} lacks a frequency from f=0 to f={MAX_FREQUENCY}. "
                "Mend or delete it."
            )
        if entry[1] == "bigram":
            followers[entry[2]] = int(frequency[1])
            continue
        yield from _pairs(word, followers)
        # Such an entry is a misspelling that only serves to look up a shortcut.
        word, followers = "" if ",not_a_word=true" in entry[3] else entry[2], {}
        if word:
            yield CountedText(word, round(2 ** (int(frequency[1]) / STEPS_PER_DOUBLING)))
    yield from _pairs(word, followers)


def offensive_words(file: InputFile) -> frozenset[str]:
    """Return the words that Android does not suggest: those flagged, and those with `f=0`."""
    found = (match for block in file.blocks() for match in _OFFENSIVE.finditer(block))
    return frozenset(match[1].decode() for match in found)


def _pairs(word: str, followers: dict[str, int]) -> Iterator[CountedText]:
    """A list has only a word's best few followers, so their counts keep just their order.

    Small counts make smoothing leave much of the probability to all other words.
    """
    ranks = {value: rank for rank, value in enumerate(sorted(set(followers.values())), 1)}
    for follower, value in followers.items() if word else ():
        yield CountedText(f"{word} {follower}", ranks[value])
