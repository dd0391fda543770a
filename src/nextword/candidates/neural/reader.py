"""Asking the network as little as possible, by remembering what it has read and answered."""

import threading
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nextword.candidates.neural.network import KeyValueCache, OnnxNetwork
from nextword.candidates.neural.tokens import TokenIds

Distribution = NDArray[np.float32]

_TEXTS = 4
_ANSWERS = 96
_UNDONE_TOKENS = 8
"""A cached text is reused only if at most this many of its last tokens must be dropped."""
_TOKENS_A_PASS = 64
"""A pass's working memory grows with its tokens, and is never given back."""


@dataclass(eq=False)
class _Text:
    cache: KeyValueCache
    tokens: TokenIds = ()


class CachedNetwork:
    """Threads may share it. Its memory is bounded, and what it remembers changes no answer."""

    def __init__(self, network: OnnxNetwork, capacity: int) -> None:
        """`capacity` is the most tokens that a context and its branches have together."""
        self.passes = 0
        self._lock = threading.Lock()
        # Both hold the most recently used last.
        self._texts = [_Text(KeyValueCache(network, capacity)) for _ in range(_TEXTS)]
        self._answers: OrderedDict[TokenIds, Distribution] = OrderedDict()

    def after(self, context: TokenIds, branches: Sequence[TokenIds]) -> list[Distribution]:
        """Return the probabilities of the next token after `context` and each of its branches."""
        with self._lock:
            keys = [context + branch for branch in branches]
            if missing := [branch for branch in branches if context + branch not in self._answers]:
                # Only a token that is fed gets an output, so the last may have to be fed again.
                text = self._text_for(context, reusable=len(context) - (() in missing))
                self._read_context(text, context)
                self._read_branches(text, [branch for branch in missing if branch])
            answers = [self._answers[key] for key in keys]
            for key in keys:
                self._answers.move_to_end(key)
            while len(self._answers) > _ANSWERS:
                self._answers.popitem(last=False)
        return answers

    def _read_context(self, text: _Text, context: TokenIds) -> None:
        for known in range(len(text.tokens), len(context), _TOKENS_A_PASS):
            tokens = context[: known + _TOKENS_A_PASS]
            [self._answers[tokens]] = text.cache.extend(np.array([tokens[known:]]), known)
            text.tokens = tokens
            self.passes += 1

    def _read_branches(self, text: _Text, branches: list[TokenIds]) -> None:
        """Lay the branches side by side after the context, each seeing only its own tokens."""
        if not branches:
            return
        nodes = sorted({branch[: n + 1] for branch in branches for n in range(len(branch))})
        ancestry = np.array([[node[: len(other)] == other for other in nodes] for node in nodes])
        visible = np.hstack((np.ones((len(nodes), len(text.tokens)), np.bool_), ancestry))
        tokens = np.array([[node[-1] for node in nodes]])
        [answers] = text.cache.feed(tokens, visible, [nodes.index(branch) for branch in branches])
        for branch, answer in zip(branches, answers, strict=True):
            self._answers[text.tokens + branch] = answer.copy()  # A view would keep them all alive.
        self.passes += 1

    def _text_for(self, context: TokenIds, reusable: int) -> _Text:
        """Return a cache that holds as much of the start of `context` as any does."""
        closest = max(reversed(self._texts), key=lambda text: _shared(text.tokens, context))
        kept = min(_shared(closest.tokens, context), reusable)
        chosen = closest if len(closest.tokens) - kept <= _UNDONE_TOKENS else self._texts[0]
        chosen.tokens = ()
        if chosen is not closest:
            chosen.cache.slots[..., :kept, :] = closest.cache.slots[..., :kept, :]
        chosen.tokens = context[:kept]
        self._texts.remove(chosen)
        self._texts.append(chosen)
        return chosen


def _shared(first: TokenIds, second: TokenIds) -> int:
    differences = (n for n, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differences, min(len(first), len(second)))
