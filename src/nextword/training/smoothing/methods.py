"""The smoothing methods by name, each with the one parameter that a user may set."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from numbers import Integral, Real
from typing import Any

import numpy as np

from nextword.counting.counts import CountedLevel
from nextword.counting.tally import MAX_TRACKED_COUNT
from nextword.errors import NextwordError
from nextword.execution.workspace import Workspace
from nextword.model.tables import Table
from nextword.text.strings import Ids
from nextword.training.counted import Counted
from nextword.training.smoothing.interpolation import BUCKETS, interpolation
from nextword.training.smoothing.interpolation_weights import cross_validated_weights
from nextword.training.smoothing.katz import DEFAULT_CUTOFF, katz
from nextword.training.smoothing.kneser_ney import kneser_ney
from nextword.training.smoothing.plain_backoff import plain_backoff
from nextword.training.smoothing.stupid_backoff import DEFAULT_ALPHA, stupid_backoff

Smoother = Callable[[Sequence[CountedLevel], Sequence[Ids], Workspace], list[Table]]


@dataclass(frozen=True)
class Parameter:
    name: str
    """Its field in `Options`."""
    least: float
    most: float
    worth_trying: tuple[float, ...]
    """The values that `tune` tries besides the default."""

    def check(self, value: Any) -> None:
        is_whole = isinstance(self.least, int)
        if not (isinstance(value, Integral if is_whole else Real) and self._holds(value)):
            kind = "a whole number" if is_whole else "a number"
            raise NextwordError(
                f"--{self.name} takes {kind} from {self.least} to {self.most}, not {value!r}."
            )

    def _holds(self, value: Any) -> bool:
        return self.least <= value <= self.most


@dataclass(frozen=True)
class Method:
    prepare: Callable[[Counted, Any], Smoother]
    """Takes the parameter's value, or None for the default."""
    parameter: Parameter | None
    normalised: bool
    """Whether it gives probabilities, which sum to one, or only scores."""


def _prepare_interpolation(counted: Counted, weight: float | None) -> Smoother:
    if weight is None:
        return partial(interpolation, weights=cross_validated_weights(counted))
    return partial(interpolation, weights=np.full((len(counted.levels), BUCKETS), float(weight)))


METHODS = {
    "kneser-ney": Method(
        lambda _, discount: partial(kneser_ney, discount=discount),
        Parameter("discount", 0.01, 1.0, (0.5, 0.75, 0.9)),
        normalised=True,
    ),
    "katz": Method(
        lambda _, cutoff: partial(katz, cutoff=cutoff or DEFAULT_CUTOFF),
        Parameter("cutoff", 2, MAX_TRACKED_COUNT - 2, (3, 8, 12)),
        normalised=True,
    ),
    "stupid-backoff": Method(
        lambda _, alpha: partial(stupid_backoff, alpha=alpha or DEFAULT_ALPHA),
        Parameter("alpha", 0.01, 1.0, (0.2, 0.7, 1.0)),
        normalised=False,
    ),
    "interpolation": Method(
        _prepare_interpolation, Parameter("weight", 0.01, 0.99, (0.2, 0.4, 0.6)), normalised=True
    ),
    "backoff": Method(lambda *_: plain_backoff, None, normalised=False),
}
