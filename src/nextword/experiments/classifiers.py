"""scikit-learn's classifiers as predictors: the last words are features, the next is the class."""

import pickle
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.naive_bayes import CategoricalNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from nextword.evaluation.perplexity import token_ids
from nextword.prediction.predictor import Predictor
from nextword.prediction.suggestion import Suggestion
from nextword.text.characters import encode
from nextword.text.strings import Ids, Positions
from nextword.text.tokenizer import END, START

CONTEXT_WORDS = 3
CLASSES = 1000
"""Only this many frequent words are classes or features, since tables grow with the product."""

_NEIGHBOURS = 50
_LEAVES = 300
_BAYES_BATCH = 5000
# How often each word of a context counts in a distance. The last outweighs the others together.
_VOTES = 2 ** np.arange(CONTEXT_WORDS)


@dataclass
class Classifier:
    name: str
    seconds: float
    _estimator: Any
    _encode: Callable[[Positions], Any]
    _examples: "WordContexts"

    @property
    def size(self) -> int:
        return len(pickle.dumps(self._estimator))

    def suggest(self, text: str, k: int = 3) -> list[Suggestion]:
        reader = self._examples.reader
        cursor = reader.source.interpret(reader.cursor(text))
        history = np.append([START] * CONTEXT_WORDS, cursor.history)
        context = self._examples.categories(history[None, -CONTEXT_WORDS:])
        shares = self._estimator.predict_proba(self._encode(context))[0]
        spell = reader.model.vocabulary.spelling
        return [
            Suggestion(spell(self._estimator.classes_[best]), shares[best], len(text))
            for best in np.argsort(-shares, kind="stable")[:k]
        ]


class WordContexts:
    """A row for each use of a frequent word. `reader` is an n-gram model of the same lines."""

    def __init__(self, reader: Predictor, lines: list[str]) -> None:
        self.reader = reader
        vocabulary = reader.model.vocabulary
        tokens = token_ids(reader.model, encode("\n".join(lines) + "\n"))
        counts = np.bincount(tokens, minlength=len(vocabulary))
        counts[START] = counts[END]
        by_count = np.argsort(-counts, kind="stable")
        self._categories = np.full(len(vocabulary), CLASSES)
        self._categories[by_count[:CLASSES]] = np.arange(min(CLASSES, len(vocabulary)))
        classes = by_count[reader.word_filter.offerable(vocabulary)[by_count]][:CLASSES]
        is_example = np.isin(tokens, classes)
        self.contexts = self.categories(_contexts(tokens)[is_example])
        self.words = tokens[is_example]

    def categories(self, contexts: Positions | Ids) -> Positions:
        """Number the frequent tokens, and give all others one number."""
        return self._categories[contexts]


def _contexts(tokens: Ids) -> Positions:
    """Return the tokens before each, with `START` for whatever lies before its line."""
    padded = np.append([END] * CONTEXT_WORDS, tokens)[:-1]
    contexts = np.lib.stride_tricks.sliding_window_view(padded, CONTEXT_WORDS)
    before_line = np.logical_or.accumulate(contexts[:, ::-1] == END, axis=1)[:, ::-1]
    return np.where(before_line, START, contexts)


def _one_hot(contexts: Positions) -> Any:
    # scikit-learn's own encoder takes far longer over one row than the tree does.
    columns = (contexts + (CLASSES + 1) * np.arange(CONTEXT_WORDS)).ravel().astype(np.int32)
    starts = CONTEXT_WORDS * np.arange(len(contexts) + 1, dtype=np.int32)
    shape = len(contexts), (CLASSES + 1) * CONTEXT_WORDS
    return sparse.csr_matrix((np.ones(len(columns), np.float32), columns, starts), shape)


def _weighted(contexts: Positions) -> Positions:
    return np.repeat(contexts, _VOTES, axis=1)


def fit_classifiers(examples: WordContexts, seed: int) -> Iterator[Classifier]:
    words = examples.words
    if not len(words):
        return

    def naive_bayes(contexts: Positions) -> Any:
        # In batches, since it makes a dense table of examples by classes.
        estimator = CategoricalNB(alpha=0.02, min_categories=CLASSES + 1)
        for first in range(0, len(words), _BAYES_BATCH):
            batch = slice(first, first + _BAYES_BATCH)
            estimator.partial_fit(contexts[batch], words[batch], np.unique(words))
        return estimator

    voters = min(_NEIGHBOURS, len(words))
    neighbours = KNeighborsClassifier(voters, algorithm="ball_tree", metric="hamming")
    tree = DecisionTreeClassifier(max_leaf_nodes=_LEAVES, min_samples_leaf=10, random_state=seed)
    recipes: list[tuple[str, Callable[[Any], Any], Callable[[Positions], Any]]] = [
        ("naive Bayes", naive_bayes, np.asarray),
        ("nearest neighbours", lambda features: neighbours.fit(features, words), _weighted),
        ("decision tree", lambda features: tree.fit(features, words), _one_hot),
    ]
    for name, fit, features_of in recipes:
        began = time.perf_counter()
        with warnings.catch_warnings():
            # In a short text most words occur once, which looks to it like a regression.
            warnings.filterwarnings("ignore", "The number of unique classes")
            estimator = fit(features_of(examples.contexts))
        yield Classifier(name, time.perf_counter() - began, estimator, features_of, examples)
