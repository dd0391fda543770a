"""Asking the network as little as possible, by remembering what it has read and answered."""

import threading
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nextword.prediction.neural.network import KeyValueCache, Network
from nextword.prediction.neural.tokens import TokenIds

Distribution = NDArray[np.float32]

_TEXTS = 4
_ANSWERS = 96
_UNDONE_TOKENS = 8
"""A text that differs from a remembered one by more of its ending is taken for another text."""
_TOKENS_A_PASS = 64
"""A pass's working memory grows with its tokens, and is never given back."""


@dataclass(eq=False)
class _Text:
    cache: KeyValueCache
    tokens: TokenIds = ()


class Reader:
    """Threads may share it. Its memory is bounded, and what it remembers changes no answer."""

    def __init__(self, network: Network, capacity: int) -> None:
        """`capacity` is the most tokens that a context and its branches have together."""
        self.passes = 0
        self._lock = threading.Lock()
        # Both hold the most recently used last.
        self._texts = [_Text(KeyValueCache(network, capacity)) for _ in range(_TEXTS)]
        self._answers: OrderedDict[TokenIds, Distribution] = OrderedDict()

    def after(self, context: TokenIds, branches: Sequence[TokenIds]) -> list[Distribution]:
        """Return the probabilities of the next token after `context` and each rival branch."""
        with self._lock:
            found = {branch: self._answers.get(context + branch) for branch in branches}
            missing = [branch for branch, answer in found.items() if answer is None]
            answers = {branch: answer for branch, answer in found.items() if answer is not None}
            if missing:
                answers.update(zip(missing, self._read(context, missing), strict=True))
            for branch, answer in answers.items():
                self._answers[context + branch] = answer
                self._answers.move_to_end(context + branch)
            while len(self._answers) > _ANSWERS:
                self._answers.popitem(last=False)
        return [answers[branch] for branch in branches]

    def _read(self, context: TokenIds, branches: list[TokenIds]) -> list[Distribution]:
        # Only a token that is fed gets an output, so the last one may have to be fed again.
        text = self._text_for(context, reusable=len(context) - (() in branches))
        while len(context) - len(text.tokens) > _TOKENS_A_PASS:
            known = len(text.tokens)
            text.cache.extend(np.array([context[known : known + _TOKENS_A_PASS]]), known)
            text.tokens = context[: known + _TOKENS_A_PASS]
            self.passes += 1

        # The branches lie side by side after the context, and each sees only its own tokens.
        known, fed = len(text.tokens), list(context[len(text.tokens) :])
        rows: dict[TokenIds, int] = {(): len(fed) - 1}
        for branch in branches:
            for length in range(1, len(branch) + 1):
                if branch[:length] not in rows:
                    rows[branch[:length]] = len(fed)
                    fed.append(branch[length - 1])
        visible = np.tri(len(fed), known + len(fed), known, dtype=np.bool_)
        for branch, row in rows.items():
            if branch:
                visible[row, len(context) :] = False
                visible[row, [known + rows[branch[: n + 1]] for n in range(len(branch))]] = True
        [answers] = text.cache.feed(np.array([fed]), visible, [rows[b] for b in branches])
        text.tokens = context
        self.passes += 1
        return [answer.copy() for answer in answers]  # A view would keep its siblings alive.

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
