"""Predictive text: train a language model on a corpus, and suggest the next word."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from nextword.errors import NextwordError as NextwordError

if TYPE_CHECKING:
    from nextword.counting.saving import count as count
    from nextword.editing.taking import take as take
    from nextword.evaluation.report import evaluate as evaluate
    from nextword.experiments.comparison import compare as compare
    from nextword.experiments.tuning import tune as tune
    from nextword.exploration.report import explore as explore
    from nextword.formats.arpa_export import export_arpa as export_arpa
    from nextword.formats.arpa_import import import_arpa as import_arpa
    from nextword.formats.web.export import export_web as export_web
    from nextword.formats.word_lists import export_word_list as export_word_list
    from nextword.prediction.generation import generate as generate
    from nextword.prediction.predictor import Predictor as Predictor
    from nextword.prediction.predictor import load as load
    from nextword.prediction.suggestion import Suggestion as Suggestion
    from nextword.text.tokens import tokenize as tokenize
    from nextword.training.pipeline import train as train

# Loaded on first use, so that `nextword --help` does not wait for Numba.
_HOMES = {
    "Predictor": "prediction.predictor",
    "Suggestion": "prediction.suggestion",
    "compare": "experiments.comparison",
    "count": "counting.saving",
    "evaluate": "evaluation.report",
    "explore": "exploration.report",
    "export_arpa": "formats.arpa_export",
    "export_web": "formats.web.export",
    "export_word_list": "formats.word_lists",
    "generate": "prediction.generation",
    "import_arpa": "formats.arpa_import",
    "load": "prediction.predictor",
    "take": "editing.taking",
    "tokenize": "text.tokens",
    "train": "training.pipeline",
    "tune": "experiments.tuning",
}
if not TYPE_CHECKING:  # Type checkers go by the imports above.
    __all__ = ["NextwordError", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'nextword' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"nextword.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return ["NextwordError", *_HOMES]
