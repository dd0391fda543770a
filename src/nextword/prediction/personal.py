"""Mixing the user's own words and phrases into the candidates.

The model's probability of a word is scaled by how much more, or less, the user writes it than the
model expects. The user's counts after no, one and two tokens are then added to that.
"""

import functools
from collections import defaultdict

from nextword.personal.counts import Followers
from nextword.personal.dictionary import Changes, Entry
from nextword.personal.lessons import LINE_START, as_context
from nextword.prediction.cursor import Cursor
from nextword.prediction.filtering import WordFilter
from nextword.prediction.ngrams import Candidate
from nextword.prediction.typos.speller import Speller
from nextword.text.characters import fold
from nextword.text.offensive import bare_word
from nextword.text.tokenizer import tokenize

SPARE = 3
"""How many more candidates to ask of the model, since the user's counts may lift them."""

# For each length of context: the most that the user's counts weigh beside the model's 1, and the
# number of sightings at which they weigh half of that.
_WORDS, _PAIRS, _TRIPLES = (0.8, 2000.0), (0.18, 3.0), (0.3, 2.0)
_DISCOUNT = 0.5
_DAMPING = 0.3
"""A word's count is raised to this power: the commonest words are the model's to place."""
_PREFERENCE = 0.4
"""The power of the ratio of the user's rate of a word to the model's."""
_LEAST_RATE = 2e-6
_RAREST_RATED = 2e-6
_SHARE_OF_AN_ADDED_WORD = 3e-4
_LEAST_MASS = 1e-7
_CONTEXT_CHARACTERS = 100
_MOST_REMEMBERED = 8192

Profile = tuple[str, str, float, float, float]
"""A word folded and as written, the model's rate of it, the user's preference, and their score."""


class PersonalWords:
    """What a session knows of its dictionary."""

    def __init__(self, word_filter: WordFilter, speller: Speller) -> None:
        self._filter, self._speller = word_filter, speller
        self._rates: dict[str, float] = {}
        self._tokens_of = functools.lru_cache(_MOST_REMEMBERED)(_tokens_of)
        self._profiles = functools.cache(self._profile)
        self._by_prefix = functools.lru_cache(_MOST_REMEMBERED)(self._without_context)
        self._clear()

    def _clear(self) -> None:
        self.blocked: set[str] = set()
        self.entries: dict[str, Entry] = {}
        """Of the folded words that may be offered."""
        self._words = Followers()
        self._after: defaultdict[str, Followers] = defaultdict(Followers)
        self._seen = _WORDS[1]
        self._before: str | None = None
        self._levels: list[tuple[Followers, float]] = []
        self._tokens_of.cache_clear()

    def update(self, changes: Changes) -> None:
        if changes.is_everything:
            self._clear()
        elif not (changes.words or changes.phrases):
            return
        changed = {fold(entry.word): entry for entry in changes.words}
        self.blocked.update(word for word, entry in changed.items() if entry.blocked)
        offerable = {
            word: entry
            for word, entry in changed.items()
            if not self.is_blocked(word) and self._filter.passes(word, is_chosen=entry.added)
        }
        self.entries.update(offerable)
        self._seen = _WORDS[1] + sum(entry.count for entry in self.entries.values())
        for word, entry in offerable.items():
            bonus = _SHARE_OF_AN_ADDED_WORD * self._seen if entry.added else 0.0
            self._words.put(word, max(entry.count - _DISCOUNT, 0) ** _DAMPING + bonus)
        for earlier, previous, word, count in changes.phrases:
            if word in self.entries:
                context = f"{earlier} {previous}" if earlier else previous
                self._after[context].put(word, count - _DISCOUNT)
        if self.entries and not self._rates:
            self._rates = self._speller.words_above(_RAREST_RATED)
        self._profiles.cache_clear()
        self._by_prefix.cache_clear()
        self._before = None

    def is_blocked(self, folded: str) -> bool:
        return folded in self.blocked or bare_word(folded) in self.blocked

    def mix(self, cursor: Cursor, candidates: list[Candidate], count: int) -> list[Candidate]:
        """Return the best `count` of the user's words and the model's `count + SPARE`."""
        before = cursor.text.removesuffix(cursor.typed)
        if before != self._before:
            self._before, self._levels = before, self._levels_after(before)
        prefix, mass, whole, own_words = self._by_prefix(
            cursor.typed, cursor.first_word, cursor.stop_word, count
        )
        profiles, scores, spellings = self._profiles, {}, {}
        for spelling, share in candidates:
            word, written, _, preference, own = profiles(spelling)
            spellings[word] = written
            share *= mass
            scores[word] = score = share * preference + own
            whole += score - own - share

        fitting = []
        for followers, weight in self._levels:
            total, words = followers.best(prefix, count)
            if not words:  # A longer context has no word that this one lacks.
                break
            whole += weight * total
            fitting.append((followers.weights, weight))
            own_words = own_words + [
                profiles(self.entries[x].word) for x in words if x not in scores
            ]
        # A word that the model left out is less likely than its last, if it has any more.
        ceiling = share / 2 if len(candidates) > count else 0.0
        for word, written, rate, preference, own in own_words:
            if word not in scores:
                scores[word] = (rate if rate < ceiling else ceiling) * preference + own
                spellings[word] = written
        for weights, weight in fitting:
            for word in scores:
                if word in weights:
                    scores[word] += weight * weights[word]

        listed = sum(scores.values())
        if listed > whole or (listed and not ceiling and len(scores) <= count):
            whole = listed
        best = sorted(scores, key=scores.__getitem__, reverse=True)[:count]
        return [(spellings[word], scores[word] / whole) for word in best]

    def _without_context(
        self, typed: str, first_word: int, stop_word: int, count: int
    ) -> tuple[str, float, float, list[Profile]]:
        """Return the folded prefix, the model's mass, that plus the user's, and their words."""
        prefix, mass = fold(typed), self._speller.probability(first_word, stop_word) + _LEAST_MASS
        total, words = self._words.best(prefix, count)
        best = [self._profiles(self.entries[word].word) for word in words]
        return prefix, mass, mass + total * _WORDS[0] / self._seen, best

    def _profile(self, spelling: str) -> Profile:
        word = fold(spelling)
        entry, rate = self.entries.get(word), self._rates.get(word, 0.0)
        own_rate = entry.count / self._seen if entry else 0.0
        expected_rate = rate * self._maturity
        preference = ((own_rate + _LEAST_RATE) / (expected_rate + _LEAST_RATE)) ** _PREFERENCE
        own = self._words.weights.get(word, 0.0) * _WORDS[0] / self._seen
        # The model knows better where a word takes a capital, unless the user has said.
        return word, entry.word if entry and entry.added else spelling, rate, preference, own

    @property
    def _maturity(self) -> float:
        """From 0 to 1, so that a small dictionary holds no word's absence against it."""
        return 1 - _WORDS[1] / self._seen

    def _levels_after(self, before: str) -> list[tuple[Followers, float]]:
        """Return the user's words after the last token and the last two, and the weight of each."""
        # From the text rather than from the model's ids, which the user's own words lack.
        tokens: tuple[str, ...] = ("", LINE_START)
        for chunk in before[-_CONTEXT_CHARACTERS:].rstrip(" ").rsplit(" ", 2)[-2:]:
            tokens += self._tokens_of(chunk)
        levels = []
        if pairs := self._after.get(tokens[-1]):
            levels.append((pairs, _PAIRS[0] / (_PAIRS[1] + pairs.total)))
            if triples := self._after.get(f"{tokens[-2]} {tokens[-1]}"):
                levels.append((triples, _TRIPLES[0] / (_TRIPLES[1] + triples.total)))
        return levels


def _tokens_of(chunk: str) -> tuple[str, ...]:
    return tuple(map(as_context, tokenize(chunk)))
