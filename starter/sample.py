"""Sample everyday English from SmolLM2, with its likeliest tokens at each step as labels.

    uv run python -m starter.sample FOLDER [--worker 0 --workers 1]

Each batch depends only on the seed and its number, and is a file of its own in FOLDER. So a
stopped run carries on where it was, and several workers can fill one folder.
"""

import argparse
import random
import re
import tomllib
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from nextword.candidates.neural.tokens import Tokens
from nextword.files import replacing
from nextword.kernels import kernel
from nextword.model.tables import Floats
from starter.attention import Ints
from starter.batches import LABELS, MODEL, Batch, split_prompt, teacher_folder
from starter.teacher import Teacher

_PROMPTS = tomllib.loads(Path(__file__).with_name("prompts.toml").read_text(encoding="utf-8"))
GENRES, FILLERS = _PROMPTS["genres"], _PROMPTS["fillers"]
PROMPTS, ROWS_A_PROMPT = 16, 24
# Short texts are cheap to attend to, and end before the model drifts from the prompt's voice.
LEAST_STEPS, MOST_STEPS = 48, 88
_PROMPT_TOKENS = 96
# Below this share of the likeliest token's probability lie most of a small model's non-words.
FLOOR = 2e-4
TEMPERATURE = 0.95
PROSE_TOKEN = re.compile(r"""\n| | ?[A-Za-z0-9.,!?'"’“”:;()$%&—-]+""")
_LAST_TOKEN = re.compile(r"""\n|[.!?]+["”)]*""")


def draw_prompt(chance: random.Random) -> str:
    [genre] = chance.choices(list(GENRES.values()), [g["weight"] for g in GENRES.values()])
    lines = iter(chance.sample(genre["lines"], 4))
    frame = chance.choice(genre["frames"]).replace("{topic}", chance.choice(genre["topics"]))
    prompt = re.sub("{line}", lambda _: next(lines), frame)
    return re.sub(r"{(\w+)}", lambda slot: chance.choice(FILLERS[slot[1]]), prompt)


@kernel
def draw(logits: Floats, chances: Floats) -> tuple[Ints, Ints, Floats]:
    """Return for each row a drawn column, and the likeliest columns with their probabilities."""
    drawn, labels = np.empty(len(logits), np.int64), np.zeros((len(logits), LABELS), np.int64)
    shares, passed = np.zeros(labels.shape, np.float32), np.empty(logits.shape[1], np.int64)
    for row in range(len(logits)):
        own, count, highest = logits[row], 0, np.float32(-np.inf)
        for column in range(len(own)):
            if own[column] > highest + np.float32(TEMPERATURE * np.log(FLOOR)):
                passed[count], highest = column, max(highest, own[column])
                count += 1
        weights = np.exp((own[passed[:count]] - highest) / np.float32(TEMPERATURE))
        columns, weights = passed[:count][weights > FLOOR], weights[weights > FLOOR]
        sums = np.cumsum(weights)
        drawn[row] = columns[np.searchsorted(sums, chances[row] * sums[-1])]
        least = np.partition(weights, -LABELS)[-LABELS] if len(weights) > LABELS else 0
        best = np.flatnonzero(weights >= least)[:LABELS]
        labels[row, : len(best)], shares[row, : len(best)] = columns[best], weights[best] / sums[-1]
    return drawn, labels, shares


class Sampler:
    def __init__(self, folder: Path) -> None:
        self._tokens = Tokens(folder)
        # Markup, code and the end of the document would only waste the rest of a row.
        self._prose = np.flatnonzero(self._matching(PROSE_TOKEN))
        self._is_last = self._matching(_LAST_TOKEN)
        [self._newline] = self._tokens.encode("\n")
        slots = PROMPTS * (_PROMPT_TOKENS + ROWS_A_PROMPT * MOST_STEPS)
        self._teacher = Teacher(folder, self._prose, slots)

    def _matching(self, pattern: re.Pattern[str]) -> NDArray[np.bool_]:
        return np.array([bool(pattern.fullmatch(text)) for text in self._tokens.texts])

    def continue_texts(self, prompts: list[str], chance: np.random.Generator) -> Batch:
        hidden, starts, slots = self._read_prompts(prompts)
        batch, rows = Batch.empty(prompts, len(hidden), MOST_STEPS), np.arange(len(hidden))
        newline = self._prose.searchsorted(self._newline)
        for step in range(MOST_STEPS):
            logits = self._teacher.logits(hidden)
            # After an empty line the model tends to start an unrelated page.
            logits[(batch.tokens[rows, step - 1] == self._newline) | (step == 0), newline] = -np.inf
            drawn, labels, shares = draw(logits, chance.random(len(rows), np.float32))
            batch.tokens[rows, step], batch.lengths[rows] = self._prose[drawn], step + 1
            batch.labels[rows, step], batch.shares[rows, step] = self._prose[labels], shares
            rows = rows[~self._is_last[self._prose[drawn]] | (step < LEAST_STEPS)]
            if len(rows) < ROWS_A_PROMPT:  # So few would make slow products.
                break
            hidden = self._teacher.read(batch.tokens[rows, step], starts[rows] + step, slots[rows])
        return batch

    def _read_prompts(self, prompts: list[str]) -> tuple[Floats, Ints, Ints]:
        """Return each row's hidden state, its next position, and the slots of its tokens."""
        texts = ["".join(split_prompt(prompt)) for prompt in prompts]
        fed = [(0, *self._tokens.encode(text))[:_PROMPT_TOKENS] for text in texts]
        lengths, places = np.array([*map(len, fed)]), np.arange(_PROMPT_TOKENS + MOST_STEPS)
        shared = _PROMPT_TOKENS * np.arange(len(fed))[:, None] + places
        positions = np.concatenate([places[:length] for length in lengths])
        hidden = self._teacher.read(np.concatenate(fed), positions, shared.repeat(lengths, 0))
        starts = lengths.repeat(ROWS_A_PROMPT)[:, None]
        own = _PROMPT_TOKENS * len(fed) + MOST_STEPS * np.arange(len(starts))[:, None]
        slots = np.where(places < starts, shared.repeat(ROWS_A_PROMPT, 0), own + places - starts)
        return hidden[lengths.cumsum() - 1].repeat(ROWS_A_PROMPT, 0), starts[:, 0], slots


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", default=MODEL)
    parser.add_argument("--batches", type=int, default=240)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--worker", type=int, default=0, help="this worker's number, from 0")
    parser.add_argument("--workers", type=int, default=1)
    args = parser.parse_args()

    args.folder.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)
    sampler = Sampler(teacher_folder(args.model))
    for number in range(args.worker, args.batches, args.workers):
        path = args.folder / f"{args.seed}-{number:05}.npz"
        if not path.exists():
            chance = random.Random(path.stem)
            prompts = [draw_prompt(chance) for _ in range(PROMPTS)]
            batch = sampler.continue_texts(prompts, np.random.default_rng([args.seed, number]))
            with replacing(path) as file:
                np.savez(file, **batch._asdict())


if __name__ == "__main__":
    main()
