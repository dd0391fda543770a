"""Fit how a user's text is mixed with the starter model: by `train --base`, and by learning.

    uv run python -m benchmarks.fit_mixing CORPORA

CORPORA is the folder of that name in nltk_data. This rewrites training/base/usual_weights.json and
personal/exponents.json. No benchmark reports on the texts that it uses.
"""

import argparse
import json
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

import nextword
from benchmarks.small_corpora import SmallCorpus, for_fitting, take
from nextword.candidates.cursor import Cursor
from nextword.candidates.ranker.source import Ranker
from nextword.candidates.source import Candidate
from nextword.corpus import open_corpus
from nextword.counting.ingest import ingest
from nextword.evaluation.typist import SLOTS
from nextword.execution.workspace import Workspace
from nextword.personal import weights
from nextword.personal.mixing import EXTRA_CANDIDATES, PersonalWords
from nextword.text.characters import fold
from nextword.training.base import gates
from nextword.training.base.fitting import examples_of
from nextword.training.base.model import join_base
from nextword.training.options import Options
from nextword.training.vocabulary import choose_vocabulary

SIZES = (200, 2_000, 20_000, 100_000)
TYPED_WORDS, MOST_LETTERS = 1500, 3

Term = tuple[int, float, tuple[float, ...]]
"""A candidate's number, and the amount and the features of one term of its score."""


def fit_base_weights(corpora: list[SmallCorpus], starter: nextword.Predictor) -> gates.Array:
    """These are for texts with few lines, so each corpus gives two such texts."""
    options, texts = Options(), []
    with Workspace() as workspace:
        for corpus in corpora:
            for size in (300, 5000):
                text = ingest(open_corpus(iter(take(corpus.to_learn, size))), workspace)
                own = choose_vocabulary(text, options, workspace)
                base, words = join_base(starter.model, text, own, options.order, workspace)
                typed = take(corpus.to_type, 2 * TYPED_WORDS)
                texts.append(examples_of(typed, text, words, base, options, workspace))
    # Without a fit, each side would keep its own odds against backing off.
    plain = np.zeros_like(gates.usual_weights())
    for side, name in ((gates.OWN, "own odds"), (gates.BASE, "base odds")):
        plain[1:, side, gates.FEATURES.index(name)] = 1
    plain[0, :, gates.FEATURES.index("one")] = 6  # Unigrams leave little to back off with.
    return gates.fit_weights(texts, plain, stiffness=10, steps=200)


def keystrokes(
    corpus: SmallCorpus, starter: nextword.Predictor
) -> Iterator[tuple[PersonalWords, Cursor, list[Candidate], str]]:
    """Type with a growing dictionary. Yield the model's candidates, and the word that is meant.

    Typing goes on after a hit. Otherwise the fit would learn to shun what was offered before.
    """
    engine, to_learn, to_type = starter.engine, iter(corpus.to_learn), iter(corpus.to_type)
    below = engine.shared(Ranker, engine.ngrams)
    with tempfile.TemporaryDirectory() as folder, starter.session(Path(folder, "me.db")) as session:
        own = session._personal
        for more in np.diff(SIZES, prepend=0):
            session.learn("\n".join(take(to_learn, more)))
            own.refresh()
            lines = take(to_type, TYPED_WORDS)
            for word in (x for line in lines for x in re.finditer(r"[^\W\d_][\w']*", line)):
                for stop in range(word.start(), word.end())[:MOST_LETTERS]:
                    cursor = engine.ngrams.reader.read(word.string[:stop])
                    found, meant = below.best(cursor, SLOTS + EXTRA_CANDIDATES), fold(word[0])
                    yield own, cursor, found, meant


def fit_exponents(corpora: list[SmallCorpus], starter: nextword.Predictor) -> dict[str, list]:
    """Maximise the probability of the word that is meant, among the candidates of a keystroke."""
    terms: dict[str, list[Term]] = {name: [] for name in weights.EXPONENTS}
    cases, is_meant = [], []
    every = (one for corpus in corpora for one in keystrokes(corpus, starter))
    for case, (own, cursor, found, meant) in enumerate(every):
        explained = own.terms(cursor, found, SLOTS)
        for word, own_terms in explained.items() if meant in explained else ():
            for name, (amount, features) in own_terms.items():
                terms[name].append((len(cases), amount, features))
            cases.append(case)
            is_meant.append(word == meant)
    cases, is_meant = np.unique(cases, return_inverse=True)[1], np.array(is_meant)

    columns = [[np.array(column) for column in zip(*own, strict=True)] for own in terms.values()]
    # The optimiser takes far fewer steps if the features are centred on 0.
    centres = [np.log(x).mean(axis=0) * (x[0, 0] == np.e) * (x[0] != np.e) for *_, x in columns]
    parts = [(*own[:2], np.log(own[2]) - x) for own, x in zip(columns, centres, strict=True)]
    bounds = np.cumsum([len(centre) for centre in centres])[:-1]

    def cost(flat: np.ndarray) -> tuple[float, np.ndarray]:
        scores, values = np.full(len(cases), 1e-30), []
        for (rows, amounts, logs), exponents in zip(parts, np.split(flat, bounds), strict=True):
            values.append(amounts * np.exp(logs @ exponents))
            scores[rows] += values[-1]
        totals = np.bincount(cases, scores)
        by_score = 1 / totals[cases] - is_meant / scores
        slopes = [(by_score[x[0]] * own) @ x[2] for x, own in zip(parts, values, strict=True)]
        return np.log(totals).sum() - np.log(scores[is_meant]).sum(), np.concatenate(slopes)

    start = np.zeros(sum(map(len, centres)))
    fitted = np.split(minimize(cost, start, jac=True, method="L-BFGS-B").x, bounds)
    for exponents, centre in zip(fitted, centres, strict=True):
        exponents[0] -= exponents @ centre
    return {name: own.round(2).tolist() for name, own in zip(terms, fitted, strict=True)}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpora", type=Path)
    corpora, starter = for_fitting(parser.parse_args().corpora), nextword.load()
    weights.EXPONENTS_FILE.write_text(json.dumps(fit_exponents(corpora, starter)) + "\n")
    usual = fit_base_weights(corpora, starter).round(2).tolist()
    gates.USUAL_WEIGHTS.write_text(json.dumps(usual).replace("]], ", "]],\n ") + "\n")


if __name__ == "__main__":
    main()
