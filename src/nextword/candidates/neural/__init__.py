"""A small pretrained language model, run by onnxruntime, that rescores and adds candidates.

Importing this package is free. Its modules need the `neural` extra.
"""

import os
from importlib.util import find_spec

from nextword.candidates.engine import Engine
from nextword.candidates.source import CandidateSource
from nextword.errors import NextwordError, missing_extra

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-360M"

_EXTRA = ("huggingface_hub", "onnx", "onnxruntime", "tokenizers")


def open_neural_mixture(below: CandidateSource, engine: Engine) -> CandidateSource:
    name = DEFAULT_MODEL if engine.neural is True else engine.neural
    if not isinstance(name, str | os.PathLike):
        raise NextwordError(f"neural takes True, a model's name or a folder, not {name!r}.")
    if missing := [package for package in _EXTRA if not find_spec(package)]:
        raise missing_extra(f"Neural mode needs {', '.join(missing)}.", "neural")
    from nextword.candidates.neural.mixture import NeuralMixture

    return NeuralMixture(below, engine.model, name)
