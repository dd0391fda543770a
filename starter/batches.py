"""What `sample.py` writes: the teacher's texts and labels, in the teacher's own tokens."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from huggingface_hub import snapshot_download
from numpy.typing import NDArray

from nextword.candidates.neural.store import PINNED_REVISIONS

MODEL = "HuggingFaceTB/SmolLM2-135M"
LABELS = 32
_OPENING_MARK = "\t"


class Batch(NamedTuple):
    prompts: NDArray[np.str_]
    """Each is continued by an equal run of rows."""
    lengths: NDArray[np.int64]
    tokens: NDArray[np.int64]
    labels: NDArray[np.uint16]
    """By row and step, the likeliest tokens."""
    shares: NDArray[np.float16]
    """The probabilities with which those would have been drawn."""

    @staticmethod
    def empty(prompts: list[str], rows: int, steps: int) -> "Batch":
        return Batch(
            np.array(prompts),
            np.zeros(rows, np.int64),
            np.zeros((rows, steps), np.int64),
            np.zeros((rows, steps, LABELS), np.uint16),
            np.zeros((rows, steps, LABELS), np.float16),
        )

    def rows(self) -> Iterator[tuple[str, NDArray[np.int64]]]:
        """Yield each row's prompt and drawn tokens."""
        prompts = self.prompts.repeat(len(self.lengths) // len(self.prompts)).tolist()
        for prompt, tokens, length in zip(prompts, self.tokens, self.lengths, strict=True):
            yield prompt, tokens[:length]


def read_batches(folder: Path) -> Iterator[Batch]:
    for path in sorted(folder.glob("*.npz")):
        with np.load(path) as arrays:
            yield Batch(**arrays)


def split_prompt(prompt: str) -> tuple[str, str]:
    """Return what only sets the scene, and the opening words that are kept with the sample."""
    scene, _, opening = prompt.partition(_OPENING_MARK)
    return (scene[:-1], '"') if scene.endswith('\n"') else (scene, opening)


def teacher_folder(model: str) -> Path:
    patterns = ["*.json", "*.safetensors"]
    return Path(snapshot_download(model, revision=PINNED_REVISIONS[model], allow_patterns=patterns))
