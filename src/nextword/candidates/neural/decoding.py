"""From probabilities of tokens to probabilities of whole words that fit what is typed.

A path is a run of tokens that may be a word, or the start of one. Most paths are judged by the
lexicon alone. A path's doubt is the probability that it goes on to a longer word. The model is run
on a path (a pass) only if its doubt is large enough to change the best words.
"""

import heapq
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from nextword.candidates.neural.lexicon import TokenLexicon
from nextword.candidates.neural.pieces import PieceList, Pieces
from nextword.candidates.neural.reader import Distribution
from nextword.candidates.neural.tokens import TokenIds
from nextword.text.characters import fold, tidy

Ask = Callable[[Sequence[TokenIds]], list[Distribution]]

_PATHS_A_PASS = 4
_PASSES_FOR_NEW_WORD, _PASSES_INSIDE_WORD = 2, 5
_CONTINUATIONS = 8
_SHOWN = 3
_LEAST_DOUBT = 0.02
"""Every path has at least this share of doubt, since the lexicon lacks some words."""
_CHANCE_TO_FIT = 0.05
"""A guess at how often a path that is shorter than the typed letters goes on to match them."""
_WORTH_ASKING = 0.15
"""Inside a word, a doubt must reach this share of the fitting words' probability to get a pass."""
# People seldom add a capital that does not belong, but often leave one out.
_SMALL_FOR_CAPITAL, _CAPITAL_FOR_SMALL = 0.05, 0.3


class Word(NamedTuple):
    spelling: str
    probability: float


class Words(NamedTuple):
    found: dict[str, Word]
    """By folded word, with the likeliest spelling, and its share of all that fits."""
    mass: float
    """The probability that the next word fits what is typed."""


class _Path(NamedTuple):
    tokens: TokenIds
    folded: str
    written: str
    probability: float


def decode(
    ask: Ask, pieces: Pieces, lexicon: TokenLexicon, spaced: bool, typed: str, count: int
) -> Words:
    """Return the words that start with `typed` and with one of the best `count` tokens."""
    search = _Search(pieces, lexicon, typed)
    [first] = ask([()])
    openings = pieces.after_space if spaced else pieces.after_mark
    search.branch(_Path((), "", "", 1.0), openings, first, count)
    for _ in range(_PASSES_INSIDE_WORD if typed else _PASSES_FOR_NEW_WORD):
        paths = search.take_doubtful()
        if not paths:
            break
        for path, following in zip(paths, ask([path.tokens for path in paths]), strict=True):
            search.resolve(path, following)
    return search.words()


class _Search:
    def __init__(self, pieces: Pieces, lexicon: TokenLexicon, typed: str) -> None:
        self._pieces, self._lexicon = pieces, lexicon
        self._typed, self._prefix = typed, fold(typed)
        self._open: list[_Path] = []
        self._ended: list[_Path] = []
        self._fitting = 0.0

    def branch(self, path: _Path, pieces: PieceList, following: Distribution, count: int) -> None:
        """Open the likeliest paths that are one piece longer and agree with the typed letters."""
        rest = self._prefix[len(path.folded) :]
        fitting, short = pieces.starting_with(rest), pieces.short_of(rest)
        places = np.concatenate((np.array(short, np.int64), np.arange(fitting.start, fitting.stop)))
        weights = following[pieces.tokens[places]] * np.float64(path.probability)
        if self._typed and not path.tokens:
            by_case = (
                (_SMALL_FOR_CAPITAL, 1) if self._typed[0].isupper() else (1, _CAPITAL_FOR_SMALL)
            )
            weights *= np.where(pieces.is_capital[places], by_case[1], by_case[0])
        if rest or not path.tokens:  # Otherwise these were counted as part of `path`.
            self._fitting += float(weights[len(short) :].sum())
        best = (
            np.argpartition(-weights, count)[:count]
            if len(weights) > count
            else range(len(weights))
        )
        for index in sorted({*range(len(short)), *map(int, best)}):
            place = places[index]
            self._open.append(
                _Path(
                    (*path.tokens, int(pieces.tokens[place])),
                    path.folded + pieces.folded[place],
                    path.written + pieces.written[place],
                    float(weights[index]),
                )
            )

    def resolve(self, path: _Path, following: Distribution) -> None:
        """Split a path into the word that ends there and the paths that go on."""
        if self._fits(path):
            ending = float(following[self._pieces.endings].sum())
            self._ended.append(path._replace(probability=path.probability * ending))
        self.branch(path, self._pieces.continuations, following, _CONTINUATIONS)

    def take_doubtful(self) -> list[_Path]:
        """Remove and return the paths to ask about: none, unless one has enough doubt."""
        shown = heapq.nlargest(_SHOWN, (word.probability for word in self._merged().values()))
        bar = shown[-1] if len(shown) == _SHOWN else 0.0
        if self._typed:
            bar = max(bar, _WORTH_ASKING * self._mass())
        doubtful = heapq.nlargest(_PATHS_A_PASS, self._open, key=self._doubt)
        if not doubtful or self._doubt(doubtful[0]) <= bar:
            return []
        # One pass takes several paths at little extra cost.
        taken = [path for path in doubtful if self._doubt(path) > bar / _PATHS_A_PASS]
        self._open = [path for path in self._open if path not in taken]
        return taken

    def words(self) -> Words:
        merged = self._merged()
        mass = max(self._mass(), sum(word.probability for word in merged.values()))
        return Words({key: Word(tidy(s), p / mass) for key, (s, p) in merged.items()}, mass)

    def _merged(self) -> dict[str, Word]:
        scored = [(path.probability, path.folded, path.written) for path in self._ended]
        scored += [
            (path.probability * share, word, path.written + ending)
            for path in self._open
            for word, ending, share in self._lexicon.completions(path.folded)
            if word.startswith(self._prefix)
        ]
        words: dict[str, Word] = {}
        for probability, word, written in sorted(scored, reverse=True):
            if probability > 0:
                spelling, earlier = words.get(word, (written, 0.0))
                words[word] = Word(spelling, earlier + probability)
        return words

    def _mass(self) -> float:
        return self._fitting + sum(self._doubt(p) for p in self._open if not self._fits(p))

    def _doubt(self, path: _Path) -> float:
        """Return the probability that `path` goes on to a longer word that fits what is typed."""
        unfinished = max(1 - self._lexicon.whole_word_share(path.folded), _LEAST_DOUBT)
        return path.probability * unfinished * (1 if self._fits(path) else _CHANCE_TO_FIT)

    def _fits(self, path: _Path) -> bool:
        return len(path.folded) >= len(self._prefix)
