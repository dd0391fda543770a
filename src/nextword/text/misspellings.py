"""Finding, from a corpus alone, the rare words that are slips for frequent ones."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from nextword.text.characters import fold, tidy

MAX_RARE_COUNT = 3
TIMES_AS_FREQUENT = 50
MIN_LETTERS = 5


def find_corrections(forms: Mapping[str, int]) -> dict[str, str]:
    """Map folded misspellings to their corrections, given the count of each word as written."""
    counts: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    in_small_letters: set[str] = set()
    for form, count in sorted(forms.items(), key=lambda item: (-item[1], item[0])):
        word = fold(form)
        counts[word] += count
        spellings.setdefault(word, form)
        if form.islower():
            in_small_letters.add(word)

    frequent = {word for word, count in counts.items() if count >= TIMES_AS_FREQUENT}
    lacking_a_letter: defaultdict[str, list[str]] = defaultdict(list)
    for word in frequent:
        for at in range(1, len(word) - 1):
            lacking_a_letter[word[:at] + word[at + 1 :]].append(word)

    corrections: dict[str, str] = {}
    # A rare word that is always capitalised is a name.
    for word in sorted(in_small_letters):
        if counts[word] <= MAX_RARE_COUNT and len(word) >= MIN_LETTERS and word.isalpha():
            near = [*lacking_a_letter.get(word, []), *frequent.intersection(_undone_slips(word))]
            best = max(near, key=lambda other: (counts[other], other), default=word)
            if counts[best] >= TIMES_AS_FREQUENT * counts[word]:
                corrections[word] = tidy(spellings[best])
    return corrections


def _undone_slips(word: str) -> Iterator[str]:
    """Yield the word less an extra letter, or with two letters swapped back.

    A different letter, or an extra one at either end, more often makes another real word.
    """
    for at in range(1, len(word)):
        if at < len(word) - 1 or word[at] == word[at - 1]:
            yield word[:at] + word[at + 1 :]
        if at < len(word) - 1:
            yield word[:at] + word[at + 1] + word[at] + word[at + 2 :]
