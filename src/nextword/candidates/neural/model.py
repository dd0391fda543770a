"""The neural model as a predictor of whole words. It knows nothing of n-grams."""

import functools
import math
from collections.abc import Mapping

import numba
import psutil

from nextword.candidates.neural.context import context_of
from nextword.candidates.neural.decoding import Words, decode
from nextword.candidates.neural.lexicon import TokenLexicon
from nextword.candidates.neural.network import OnnxNetwork
from nextword.candidates.neural.pieces import Pieces
from nextword.candidates.neural.reader import CachedNetwork
from nextword.candidates.neural.store import converted_model
from nextword.candidates.neural.tokens import TokenIds, Tokens
from nextword.files import PathLike
from nextword.text.shapes import capitalise

_MAX_THREADS = 4
"""A pass is limited by memory bandwidth, so more threads gain little."""
_CONTEXT_TOKENS = 320
"""Only a window that is full of digits or emoji has more."""
_CHOICE_TOKENS = 32
_SPELLINGS = 3
_LEAST_PROBABILITY = 1e-30


class NeuralModel:
    """Threads may share it."""

    def __init__(self, name: PathLike, lexicon: Mapping[str, float], preamble: str = "") -> None:
        """Open a model by `converted_model`'s rules. It reads `preamble` before every text."""
        folder = converted_model(name)
        network = OnnxNetwork(folder, _threads())
        self._tokens = Tokens(folder)
        self._pieces = Pieces(self._tokens, network.architecture.vocabulary_size)
        self._lexicon = TokenLexicon(self._tokens, lexicon)
        self._opening = (
            network.architecture.start_token,
            *self._tokens.encode_unfinished(preamble),
        )
        capacity = len(self._opening) + _CONTEXT_TOKENS + _SPELLINGS * _CHOICE_TOKENS
        self._reader = CachedNetwork(network, capacity)
        self._context = functools.lru_cache(maxsize=16)(self._encode_context)

    @property
    def passes(self) -> int:
        """How often the network has run."""
        return self._reader.passes

    def words(self, before: str, typed: str, count: int) -> Words:
        """Return about the `count` likeliest words that follow `before` and start with `typed`."""
        context, spaced = self._context(before)
        ask = functools.partial(self._reader.after, context)
        return decode(ask, self._pieces, self._lexicon, spaced, typed, count)

    def log_probability(self, before: str, phrase: str) -> float:
        """Return the log10 probability that `phrase` comes next, with or without its capital.

        A long phrase is judged by its first tokens.
        """
        context, spaced = self._context(before)
        phrase = " ".join(phrase.split())
        if not phrase:
            return -math.inf
        spellings = sorted({phrase, phrase.lower(), capitalise(phrase)})
        paths = [self._tokens.encode(" " * spaced + one)[:_CHOICE_TOKENS] for one in spellings]
        steps = list({path[:length]: None for path in paths for length in range(len(path) + 1)})
        following = dict(zip(steps, self._reader.after(context, steps), strict=True))
        scores = []
        for path in paths:
            factors = [following[path[:length]][token] for length, token in enumerate(path)]
            factors.append(following[path][self._pieces.endings].sum())
            scores.append(sum(math.log10(max(factor, _LEAST_PROBABILITY)) for factor in factors))
        return log_sum(*scores)

    def _encode_context(self, before: str) -> tuple[TokenIds, bool]:
        context = context_of(before)
        tokens = self._tokens.encode_unfinished(context.text)
        return self._opening + tokens[-_CONTEXT_TOKENS:], context.spaced


def _threads() -> int:
    allowed: int = numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]
    return min(allowed, psutil.cpu_count(logical=False) or allowed, _MAX_THREADS)


def log_sum(*scores: float) -> float:
    """Add probabilities that are given, and returned, as log10."""
    best = max(scores)
    return best + math.log10(sum(10 ** (score - best) for score in scores))
