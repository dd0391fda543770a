"""Sample everyday English from SmolLM2-135M, for the starter model.

    uv run python -m starter.sample FOLDER [--worker 0 --workers 1]

Each batch depends only on the seed and its number, and is a file of its own in FOLDER. So a
stopped run carries on where it was, and several workers can fill one folder.
"""

import argparse
import json
import random
import re
import tempfile
import tomllib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from nextword.candidates.neural.network import KeyValueCache, OnnxNetwork
from nextword.candidates.neural.store import converted_model
from nextword.candidates.neural.tokens import Tokens
from nextword.files import replacing
from starter.batched import write_batched_model

MODEL = "HuggingFaceTB/SmolLM2-135M"
GENRES = tomllib.loads(Path(__file__).with_name("prompts.toml").read_text(encoding="utf-8"))
ROWS = 48
# Short texts are cheap to attend to, and end before the model drifts from the prompt's voice.
STEPS = 64
# Below this probability lie most of a small model's non-words.
FLOOR = 1e-4
TEMPERATURE = 0.9
PROSE_TOKEN = re.compile(r"""\n| | ?[A-Za-z0-9.,!?'"’“”:;()$%&—-]+""")


def draw_prompt(chance: random.Random) -> str:
    [genre] = chance.choices(list(GENRES.values()), [g["weight"] for g in GENRES.values()])
    lines = iter(chance.sample(genre["lines"], 3))
    frame = chance.choice(genre["frames"]).replace("{topic}", chance.choice(genre["topics"]))
    return re.sub("{line}", lambda _: next(lines), frame)


def draw_tokens(
    probabilities: NDArray[np.float32], allowed: NDArray[np.bool_], chance: np.random.Generator
) -> NDArray[np.int64]:
    """Draw a token for each row, working only on the few hundred that pass the floor."""
    likely = probabilities >= FLOOR
    likely &= allowed
    likely[~likely.any(axis=1)] = allowed
    places = np.flatnonzero(likely)
    rows, tokens = np.divmod(places, len(allowed))
    sums = np.cumsum(probabilities.ravel()[places].astype(np.float64) ** (1 / TEMPERATURE))
    edges = np.append(0, sums)[np.searchsorted(rows, np.arange(len(likely) + 1))]
    return tokens[np.searchsorted(sums, chance.uniform(edges[:-1], edges[1:]))]


class Sampler:
    def __init__(self, model: str) -> None:
        folder = converted_model(model)
        with tempfile.TemporaryDirectory() as batched:
            write_batched_model(folder, Path(batched))
            self._network = OnnxNetwork(Path(batched), threads=1)
        self._tokens = Tokens(folder)
        # Markup, code and the end of the document would only waste the rest of a row.
        self._prose = np.array([bool(PROSE_TOKEN.fullmatch(text)) for text in self._tokens.texts])
        [self._newline] = self._tokens.encode("\n")

    def continue_text(self, prompt: str, chance: np.random.Generator) -> list[str]:
        fed = [self._network.architecture.start_token, *self._tokens.encode(prompt)]
        shared = KeyValueCache(self._network, len(fed) + STEPS)
        probabilities = shared.extend(np.array([fed]), 0).repeat(ROWS, axis=0)
        cache = KeyValueCache(self._network, len(fed) + STEPS, ROWS)
        cache.slots[:] = shared.slots
        drawn = np.empty((ROWS, STEPS), np.int64)
        for step in range(STEPS):
            if step:
                probabilities = cache.extend(drawn[:, step - 1 : step], len(fed) + step - 1)
                # After an empty line the model tends to start an unrelated page.
                probabilities[drawn[:, step - 1] == self._newline, self._newline] = 0
            drawn[:, step] = draw_tokens(probabilities, self._prose, chance)
        return ["".join(self._tokens.texts[token] for token in row) for row in drawn]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--batches", type=int, default=1780)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--worker", type=int, default=0, help="this worker's number, from 0")
    parser.add_argument("--workers", type=int, default=1)
    args = parser.parse_args()

    args.folder.mkdir(parents=True, exist_ok=True)
    sampler = Sampler(MODEL)
    for batch in range(args.worker, args.batches, args.workers):
        path = args.folder / f"{args.seed}-{batch:05}.json"
        if not path.exists():
            prompt = draw_prompt(random.Random(path.stem))
            texts = sampler.continue_text(prompt, np.random.default_rng([args.seed, batch]))
            with replacing(path) as file:
                file.write(json.dumps({"prompt": prompt, "texts": texts}).encode())


if __name__ == "__main__":
    main()
