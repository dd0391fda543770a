"""The shortlist of words for a cursor, and what the ranker's network is told about each."""

import math
from typing import NamedTuple, Protocol

import numpy as np

from nextword.candidates.cursor import Cursor
from nextword.kernels import inner_kernel, kernel
from nextword.model.mass import LN_10, AllowedWords, offerable_mass
from nextword.model.model import Model
from nextword.model.search import best_words
from nextword.model.tables import Floats
from nextword.model.trie import Records, Trie, find, match_history, probability_at
from nextword.model.vocabulary import CaseExceptions, shape_after
from nextword.text.characters import Bytes
from nextword.text.sentences import starts_sentence
from nextword.text.shapes import SMALL
from nextword.text.strings import Ids

SHORTLIST = 32
_MAX_REPEATED = 16
_DEPTHS = 4
FLOOR = -12.0

# The columns that describe a word, in log10:
#   SHARE       its n-gram probability, among the words that fit what is typed
#   LINE_SHARE  its probability by the `LineScorer`, which also gives a LINE_SCORE
#   AFTER + n   its n-gram probability after the last n words, for n from 0 to 3
# MATCHED is the length of the longest context that has it.
SHARE, LINE_SHARE, LINE_SCORE, AFTER = range(4)
MATCHED = AFTER + _DEPTHS
# Its earlier uses in the text: any, how many, how lately, and after the same one or two words.
USED, USES, RECENCY, SAME_PAIR, SAME_TRIPLE = range(MATCHED + 1, MATCHED + 6)
# Whether it has a capital here, and whether it has a vector of its own.
HAS_CAPITAL, IS_RARE = range(SAME_TRIPLE + 1, SAME_TRIPLE + 3)
# The columns that describe the cursor: each context's backoff weight and number of followers, the
# probability of all words that fit, the length of the history, and `style_at`.
BACKOFF = IS_RARE + 1
FOLLOWERS = BACKOFF + _DEPTHS - 1
MASS, LENGTH, STYLE = range(FOLLOWERS + _DEPTHS - 1, FOLLOWERS + _DEPTHS + 2)
FEATURES = STYLE + 5

Style = tuple[float, float, float, float, float]


class FeatureInputs(NamedTuple):
    """All that features are read from."""

    trie: Trie
    allowed: AllowedWords
    exceptions: CaseExceptions
    usual_shapes: Bytes

    @staticmethod
    def of(model: Model, allowed: AllowedWords) -> "FeatureInputs":
        vocabulary = model.vocabulary
        return FeatureInputs(model.trie, allowed, vocabulary.exceptions, vocabulary.shapes)


class Shortlist(NamedTuple):
    words: Ids
    shapes: Bytes
    features: Floats
    """A row for each of the first words, which are ranked. The others keep the n-grams' order."""
    shares: np.ndarray
    """Each word's n-gram probability, among all the words that fit."""


class LineScorer(Protocol):
    """What judges words by the whole line: the word vectors, or the deep model."""

    inputs: FeatureInputs

    def shortlist(self, cursor: Cursor, count: int) -> Shortlist:
        """Return `shortlist` for a cursor, with all its features."""

    def add_features(self, history: Ids, words: Ids, features: Floats) -> None:
        """Fill in the columns that `describe` leaves: LINE_SHARE, LINE_SCORE and IS_RARE."""


def style_at(cursor: Cursor) -> Style:
    """Return what the text shows and word ids do not: case, spacing, and how much is typed."""
    before, typed = cursor.before, cursor.typed
    inside = not starts_sentence(before)
    previous = before[-30:].rstrip().rpartition(" ")[2]
    return (
        math.log1p(len(typed)),
        float(inside and typed[:1].isupper()),
        float(inside and typed[:1].islower()),
        float(inside and previous[:1].isupper() and previous[-1].isalpha() and previous != "I"),
        float(bool(before) and not before[-1].isspace()),
    )


@kernel
def shortlist(
    inputs: FeatureInputs,
    history: Ids,
    first_id: int,
    end_id: int,
    style: Style,
    count: int,
    proposed: Ids,
) -> Shortlist:
    """Return the n-grams' best words, those used lately and those proposed; then up to `count`."""
    trie, allowed = inputs.trie, inputs.allowed
    matches = match_history(trie, history)
    wanted = max(count, SHORTLIST)
    best, scores = best_words(trie, matches, allowed.offerable, first_id, end_id, wanted)
    mass = max(offerable_mass(trie, matches, allowed, first_id, end_id), 1e-99)

    words = np.empty(len(best) + _MAX_REPEATED + len(proposed), np.uint32)
    ranked = 0
    for word in best[:SHORTLIST]:
        ranked = _append_new(words, ranked, ranked, word, 0)
    for word in history[::-1]:
        if first_id <= word < end_id and allowed.offerable[word]:
            ranked = _append_new(words, ranked, SHORTLIST + _MAX_REPEATED - 1, word, ranked)
    for word in proposed:
        ranked = _append_new(words, ranked, ranked, word, ranked)
    features = describe(inputs, matches, history, words[:ranked], style, mass)

    shares, size = np.empty(len(words)), ranked
    for place in range(ranked):
        shares[place] = math.exp(LN_10 * features[place, SHARE])
    for place in range(SHORTLIST, len(best)):
        shares[size] = math.exp(LN_10 * scores[place]) / mass
        size = _append_new(words, size, size, best[place], ranked)
    shapes = np.empty(size, np.uint8)
    for place in range(size):
        shapes[place] = shape_after(inputs.exceptions, history[-1], words[place])
    return Shortlist(words[:size], shapes, features, shares[:size])


@inner_kernel
def _append_new(words: Ids, size: int, last_place: int, word: int, compared: int) -> int:
    """Append `word` if it fits and is not among the first `compared`. Return the new size."""
    for place in range(compared):
        if words[place] == word:
            return size
    if size > last_place or size == len(words):
        return size
    words[size] = word
    return size + 1


@kernel
def describe(
    inputs: FeatureInputs, matches: Records, history: Ids, words: Ids, style: Style, mass: float
) -> Floats:
    """Return a row of features for each word. `mass` is the probability of all that could come."""
    features = np.zeros((len(words), FEATURES), np.float32)
    for place, word in enumerate(words):
        row = features[place]
        _describe_ngrams(inputs.trie, matches, word, math.log10(mass), row)
        _describe_uses(history, word, row)
        shape = shape_after(inputs.exceptions, history[-1], word) or inputs.usual_shapes[word]
        row[HAS_CAPITAL] = shape != SMALL
    cursor = features[0] if len(words) else np.zeros(FEATURES, np.float32)
    for depth in range(1, min(_DEPTHS, len(matches))):
        cursor[BACKOFF + depth - 1] = max(matches[depth].backoff, FLOOR)
        cursor[FOLLOWERS + depth - 1] = math.log1p(matches[depth].stop - matches[depth].first)
    cursor[MASS], cursor[LENGTH] = max(math.log10(mass), FLOOR), math.log(len(history))
    for column, value in enumerate(style):
        cursor[STYLE + column] = value
    for place in range(len(words)):
        for column in range(BACKOFF, FEATURES):
            features[place, column] = cursor[column]
    return features


@inner_kernel
def _describe_ngrams(trie: Trie, matches: Records, word: int, log_mass: float, row: Floats) -> None:
    score = 0.0
    for depth in range(max(len(matches), _DEPTHS)):
        if depth < len(matches):
            match = matches[depth]
            position = find(trie, depth, match.first, match.stop, word)
            if position >= 0:
                score, row[MATCHED] = probability_at(trie, depth, position), depth
            else:
                score += match.backoff
        if depth < _DEPTHS:
            row[AFTER + depth] = max(score, FLOOR)
    row[SHARE] = max(score - log_mass, FLOOR)


@inner_kernel
def _describe_uses(history: Ids, word: int, row: Floats) -> None:
    uses, last = 0, len(history) - 1
    for at in range(1, len(history)):
        if history[np.uint64(at)] == word:
            uses += 1
            row[RECENCY] = 1 / (len(history) - at)
            if history[at - 1] == history[last]:
                row[SAME_PAIR] = 1
                row[SAME_TRIPLE] += at > 1 and history[at - 2] == history[last - 1]
    row[USED], row[USES] = uses > 0, math.log1p(uses)
    row[SAME_TRIPLE] = min(row[SAME_TRIPLE], 1)
