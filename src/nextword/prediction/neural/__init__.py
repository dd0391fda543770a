"""A small pretrained language model, run by onnxruntime, that rescores and adds candidates.

Importing this package is free. Its modules need the `neural` extra.
"""

import os
from importlib.util import find_spec
from typing import TYPE_CHECKING

from nextword.errors import NextwordError
from nextword.files import PathLike
from nextword.model.model import Model
from nextword.prediction.filtering import WordFilter

if TYPE_CHECKING:
    from nextword.prediction.neural.mixture import Mixture

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-360M"

_EXTRA = ("huggingface_hub", "onnx", "onnxruntime", "tokenizers")


def open_mixture(neural: bool | PathLike, model: Model, word_filter: WordFilter) -> "Mixture":
    name = DEFAULT_MODEL if neural is True else neural
    if not isinstance(name, str | os.PathLike):
        raise NextwordError(f"neural takes True, a model's name or a folder, not {neural!r}.")
    if missing := [package for package in _EXTRA if not find_spec(package)]:
        raise NextwordError(
            f"Neural mode needs {', '.join(missing)}. "
            'In the folder of nextword\'s source, run: pip install ".[neural]"'
        )
    from nextword.prediction.neural.mixture import Mixture

    return Mixture(name, model, word_filter)
