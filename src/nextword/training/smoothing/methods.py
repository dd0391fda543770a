"""The smoothing methods by name, each with the one parameter that a user may set."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from nextword.counting.tally import MAX_TRACKED_COUNT
from nextword.errors import NextwordError
from nextword.model.tables import Table
from nextword.training.counted import Counted
from nextword.training.smoothing.interpolation import interpolation
from nextword.training.smoothing.interpolation_weights import cross_validated_weights
from nextword.training.smoothing.katz import katz
from nextword.training.smoothing.kneser_ney import kneser_ney
from nextword.training.smoothing.plain_backoff import plain_backoff
from nextword.training.smoothing.stupid_backoff import stupid_backoff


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
        is_number = isinstance(value, Integral if is_whole else Real)
        if not (is_number and self.least <= value <= self.most):
            kind = "a whole number" if is_whole else "a number"
            raise NextwordError(
                f"--{self.name} takes {kind} from {self.least} to {self.most}, not {value!r}."
            )


@dataclass(frozen=True)
class Method:
    smooth: Callable[..., list[Table]]
    """Takes the counts, and the parameter's value unless its default is wanted."""
    parameter: Parameter | None = None
    normalised: bool = True
    """Whether it gives probabilities, which sum to one, or only scores."""
    fit_parameter: Callable[[Counted], Any] | None = None
    """For a parameter whose default comes from the text."""


METHODS = {
    "kneser-ney": Method(kneser_ney, Parameter("discount", 0.01, 1.0, (0.5, 0.75, 0.9))),
    "katz": Method(katz, Parameter("cutoff", 2, MAX_TRACKED_COUNT - 2, (3, 8, 12))),
    "stupid-backoff": Method(
        stupid_backoff, Parameter("alpha", 0.01, 1.0, (0.2, 0.7, 1.0)), normalised=False
    ),
    "interpolation": Method(
        interpolation,
        Parameter("weight", 0.01, 0.99, (0.2, 0.4, 0.6)),
        fit_parameter=cross_validated_weights,
    ),
    "backoff": Method(plain_backoff, normalised=False),
}
