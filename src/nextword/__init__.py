"""Predictive text: train a language model on a corpus, and suggest the next word."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from nextword.errors import NextwordError

if TYPE_CHECKING:
    from nextword.counting.saving import count
    from nextword.editing.taking import take
    from nextword.evaluation.report import evaluate
    from nextword.experiments.comparison import compare
    from nextword.experiments.tuning import tune
    from nextword.exploration.report import explore
    from nextword.formats.arpa_export import export_arpa
    from nextword.formats.arpa_import import import_arpa
    from nextword.prediction.generation import generate
    from nextword.prediction.predictor import Predictor, load
    from nextword.prediction.suggestion import Suggestion
    from nextword.training.pipeline import train

__all__ = [
    "NextwordError",
    "Predictor",
    "Suggestion",
    "compare",
    "count",
    "evaluate",
    "explore",
    "export_arpa",
    "generate",
    "import_arpa",
    "load",
    "take",
    "train",
    "tune",
]

# Loaded on first use, so that `nextword --help` does not wait for Numba.
_HOMES = {
    "Predictor": "prediction.predictor",
    "Suggestion": "prediction.suggestion",
    "compare": "experiments.comparison",
    "count": "counting.saving",
    "evaluate": "evaluation.report",
    "explore": "exploration.report",
    "export_arpa": "formats.arpa_export",
    "generate": "prediction.generation",
    "import_arpa": "formats.arpa_import",
    "load": "prediction.predictor",
    "take": "editing.taking",
    "train": "training.pipeline",
    "tune": "experiments.tuning",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'nextword' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"nextword.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
