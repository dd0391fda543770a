"""Scoring a new model on the lines that `--holdout` kept from it."""

from functools import partial

from nextword.evaluation.report import Figures, score_lines
from nextword.execution.storage import Stored
from nextword.execution.workspace import Workspace
from nextword.model.model import Model
from nextword.prediction.predictor import Predictor

MAX_SCORED_HOLDOUT_BYTES = 300_000


def sample_holdout(blocks: list[Stored], workspace: Workspace) -> tuple[list[str], int]:
    """Return an even sample of the held-out lines, to score, and how many were held out."""
    job = partial(_every_line, sum(map(len, blocks)) // MAX_SCORED_HOLDOUT_BYTES + 1)
    parts = list(workspace.distribute(job, blocks, lambda block: 8 * len(block)))
    return [line for lines, _ in parts for line in lines], sum(count for _, count in parts)


def _every_line(stride: int, block: Stored) -> tuple[list[str], int]:
    lines = [line for line in block[:].tobytes().decode().split("\n") if line]
    return lines[::stride], len(lines)


def score_holdout(model: Model, sample: list[str], lines: int) -> Figures | None:
    if not any(character.isalnum() for line in sample for character in line):
        return None
    figures = score_lines(Predictor(model), "held out", [sample]).figures()
    return figures | {"held_out_lines": lines}
