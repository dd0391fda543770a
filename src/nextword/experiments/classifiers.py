"""scikit-learn's classifiers as predictors: the last words are features, the next is the class."""

import functools
import pickle
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from nextword.candidates.source import Candidate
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
_BAYES_BATCH = 10_000
# In a distance, each word of a context outweighs those before it together.
_SCALES = (CLASSES + 1) ** np.arange(CONTEXT_WORDS)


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
        [best] = self._ranked(self._examples.before([text]), k)
        return [Suggestion(word, share, len(text)) for word, share in best]

    def best_words(self, contexts: Positions, k: int) -> Iterator[list[str]]:
        return ([word for word, _ in best] for best in self._ranked(contexts, k))

    def _ranked(self, contexts: Positions, k: int) -> Iterator[list[Candidate]]:
        shares = self._estimator.predict_proba(self._encode(contexts))
        columns = []
        for _ in range(min(k, shares.shape[1])):
            best = np.arange(len(shares)), shares.argmax(axis=1)
            words = map(self._examples.spell, self._estimator.classes_[best[1]].tolist())
            columns.append(zip(words, shares[best].tolist(), strict=True))
            shares[best] = -1
        return map(list, zip(*columns, strict=True))


class WordContexts:
    """A row for each use of a frequent word. `reader` is an n-gram model of the same lines."""

    def __init__(self, reader: Predictor, lines: list[str]) -> None:
        self._reader, vocabulary = reader, reader.model.vocabulary
        self.spell = functools.cache(vocabulary.spelling)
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

    def before(self, texts: Iterable[str]) -> Positions:
        """Return the context at the end of each text."""
        histories = (self._reader.cursor(text).history.tolist() for text in texts)
        padded = [([START] * CONTEXT_WORDS + ids)[-CONTEXT_WORDS:] for ids in histories]
        return self.categories(np.array(padded))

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
    return contexts * _SCALES


def fit_classifiers(examples: WordContexts, seed: int) -> Iterator[Classifier]:
    words = examples.words
    if not len(words):
        return

    def naive_bayes(contexts: Any) -> Any:
        # In batches, since it makes a dense table of examples by classes.
        estimator = MultinomialNB(alpha=0.02)
        for first in range(0, len(words), _BAYES_BATCH):
            batch = slice(first, first + _BAYES_BATCH)
            estimator.partial_fit(contexts[batch], words[batch], np.unique(words))
        # In the other order, it would copy the whole table for each prediction.
        estimator.feature_log_prob_ = np.asfortranarray(estimator.feature_log_prob_)
        return estimator

    voters = min(_NEIGHBOURS, len(words))
    neighbours = KNeighborsClassifier(voters, algorithm="kd_tree", metric="manhattan")
    tree = DecisionTreeClassifier(max_leaf_nodes=_LEAVES, min_samples_leaf=10, random_state=seed)
    recipes: list[tuple[str, Callable[[Any], Any], Callable[[Positions], Any]]] = [
        ("naive Bayes", naive_bayes, _one_hot),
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
