"""The filter's phrases as tables, so that the graph withholds a word that would complete one.

A pattern with optional words becomes several of fixed length. Each of their places is a set of
tokens, and `graph.onnxtxt` looks up whether the token at that place is in the set.
"""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nextword.candidates.filtering import WordFilter
from nextword.text.phrases import BOUNDARY, LONGEST_PHRASE, Pattern, phrase_words
from nextword.text.tokenizer import END, MARKERS, START, UNKNOWN

Choices = frozenset[str] | None

_SKIPPED, _OTHER, _UNKNOWN = "", " ", MARKERS[UNKNOWN]
_ANYTHING, _ANY_WORD = range(2)
# A word is withheld where the votes of the patterns that match add up to more than zero.
_BLOCKED, _OFFENSIVE, _EXCUSED = 1e6, 1.0, -1e3


def phrase_tables(word_filter: WordFilter, tokens: list[str]) -> dict[str, NDArray[Any]]:
    voters = [
        (_BLOCKED, word_filter.blocked_phrases),
        (_OFFENSIVE, word_filter.offensive_phrases),
        *((_EXCUSED, phrases) for phrases in word_filter.excused_phrases),
    ]
    votes = {
        (fixed, vote): None
        for vote, phrases in voters
        for pattern in phrases.patterns
        for fixed in _of_fixed_length(pattern)
    }
    fixed = [(frozenset([BOUNDARY]),), *(pattern for pattern, _ in votes)]  # So that none is empty.
    sets = list(dict.fromkeys(words for pattern in fixed for words in pattern[:-1] if words))
    last_sets = list(dict.fromkeys(pattern[-1] or frozenset() for pattern in fixed))

    keys = [*map(_key, tokens)]
    keys[UNKNOWN], keys[START], keys[END] = _UNKNOWN, BOUNDARY, _SKIPPED
    known = set(keys)
    # The graph reads a word that it lacks as unknown, and such a word must not hide a phrase.
    members = [words if words <= known else words | {_UNKNOWN} for words in sets]
    kinds = [_SKIPPED, _OTHER, *sorted(known & {BOUNDARY}.union(*members))]
    kind_of = {key: kind for kind, key in enumerate(kinds)}
    is_member = [[True, key != BOUNDARY, *(key in words for words in members)] for key in kinds]

    columns: dict[Choices, int] = {None: _ANY_WORD} | {s: at + 2 for at, s in enumerate(sets)}
    openings = np.full((len(fixed), LONGEST_PHRASE - 1), _ANYTHING)
    for row, (*opening, _) in zip(openings, fixed, strict=True):
        row[len(row) - len(opening) :] = [columns[words] for words in opening]
    last_words = frozenset[str]().union(*last_sets)
    bare = [key if key in last_words else key.removesuffix("'s") for key in keys]
    enders = [token for token, key in enumerate(bare) if key in last_words]
    return {
        "phrase_kinds": np.array([kind_of.get(key, kind_of[_OTHER]) for key in keys], np.int32),
        "phrase_padding": np.full(LONGEST_PHRASE, kind_of[BOUNDARY], np.int32),
        "phrase_reach": np.array([1 - LONGEST_PHRASE], np.int64),
        "phrase_members": np.array(is_member, np.uint8),
        "phrase_places": (openings + len(is_member[0]) * np.arange(LONGEST_PHRASE - 1)).T.astype(
            np.int32
        ),
        "phrase_votes": np.array([0, *(vote for _, vote in votes)], np.float32),
        "phrase_last_sets": np.array(
            [last_sets.index(p[-1] or frozenset()) for p in fixed], np.int32
        ),
        "phrase_no_votes": np.zeros(len(last_sets), np.float32),
        "phrase_ends": np.array([[bare[t] in s for t in enders] for s in last_sets], np.uint8),
        "phrase_enders": np.array(enders, np.int32),
    }


def _of_fixed_length(pattern: Pattern) -> Iterator[tuple[Choices, ...]]:
    for counts in product(*(range(slot.least, slot.most + 1) for slot in pattern)):
        if 1 < sum(counts) <= LONGEST_PHRASE:
            yield tuple(
                slot.words for slot, n in zip(pattern, counts, strict=True) for _ in range(n)
            )


def _key(token: str) -> str:
    """Return a token as phrases know it."""
    words = phrase_words(token)
    return words[-1] if words else _SKIPPED
