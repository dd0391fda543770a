"""Fit the coefficients in `nextword/candidates/neural/weights.py` for one language.

    uv run python -m benchmarks.neural_weights TRAINING_FILE... [--words 1500]

It trains an n-gram model with some lines held out, has a typist type those lines, and finds the
coefficients under which the mixture gives the typed words the highest probability.
"""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import nextword
from benchmarks.neural import mixture_of
from nextword.candidates.neural import DEFAULT_MODEL
from nextword.candidates.neural.mixture import POOL
from nextword.candidates.neural.weights import Terms, situation
from nextword.corpus import Reading, Source, open_corpus
from nextword.counting.holdout import split_block
from nextword.evaluation.typist import Typist
from nextword.text.characters import fold
from nextword.text.tokenizer import tokenize

HOLDOUT = 0.02
Floats = NDArray[np.float64]


def held_out_lines(source: Source, words: int) -> Iterator[str]:
    for block in source.counted_blocks():
        for line in split_block(block, HOLDOUT, seed=0)[1].text.decode().split("\n"):
            if words <= 0:
                return
            words -= len(line.split())
            yield line


def observe(predictor: nextword.Predictor, line: str) -> list[tuple[float, ...]]:
    """Return a row a keystroke: each model's probability of the right word, and the situation."""
    mixture, rows = mixture_of(predictor), []

    def suggest(text: str, k: int) -> list[nextword.Suggestion]:
        cursor = predictor.source.interpret(predictor.cursor(text))
        found, mass = mixture.neural_words(cursor, POOL)
        if found:
            intended = tokenize(line[len(text) - len(cursor.typed) :])[0]
            listed = {fold(word): share for word, share in mixture.below.best(cursor, POOL)}
            neural = found[intended].probability if intended in found else 0.0
            terms = situation(cursor.before, cursor.typed, mass)
            rows.append((neural, listed.get(intended, 0.0), *terms))
        return predictor.suggest(text, k)

    Typist(suggest).type_line(line)
    return rows


def fit(neural: Floats, ngram: Floats, situations: Floats) -> Floats:
    """Expectation maximisation: credit each word to the models, then regress on the credit."""
    reached = neural + ngram > 0
    neural, ngram, situations = neural[reached], ngram[reached], situations[reached]
    coefficients = np.zeros(situations.shape[1])
    for _ in range(300):
        weight = 1 / (1 + np.exp(-situations @ coefficients))
        credit = weight * neural / (weight * neural + (1 - weight) * ngram)
        # A Newton step, with a unit Gaussian prior that tames the terms of rare situations.
        slope = situations.T @ (credit - weight) - coefficients
        curvature = situations.T * (weight * (1 - weight)) @ situations + np.eye(len(coefficients))
        coefficients += np.linalg.solve(curvature, slope)
    return coefficients


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--words", type=int, default=1500, help="how many to type of each file")
    parser.add_argument("--neural-model", default=DEFAULT_MODEL)
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "held-out.nextword")
        nextword.train(args.files, path, holdout=HOLDOUT, seed=0)
        predictor = nextword.load(path, neural=args.neural_model)
        sources = open_corpus(args.files, Reading()).sources
        lines = (line for source in sources for line in held_out_lines(source, args.words))
        rows = np.array([row for line in lines for row in observe(predictor, line)])
    coefficients = Terms(*fit(rows[:, 0], rows[:, 1], rows[:, 2:]).round(2).tolist())
    print(f'"{predictor.model.language}": Terms{tuple(coefficients)},  # {len(rows):,} keystrokes')


if __name__ == "__main__":
    main()
