"""Mixing the user's own words and phrases into the candidates, by the formula of `weights.py`."""

import functools
import math
import threading
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from nextword.candidates.cursor import Cursor
from nextword.candidates.source import Candidate, CandidateSource, Rescorer
from nextword.candidates.typos.speller import Speller
from nextword.personal.counts import Followers
from nextword.personal.dictionary import Changes, Dictionary, Entry
from nextword.personal.entries import CompoundEntries
from nextword.personal.text_counts import LINE_START, context_tokens
from nextword.personal.weights import (
    CONTEXTS,
    DISCOUNT,
    Totals,
    context_features,
    context_weight,
    factor,
    preference_features,
    unigram_features,
)
from nextword.text.characters import fold
from nextword.text.offensive import bare_word

_LEAST_RATE = 2e-6
"""The model's rates under this count as 0."""
_SHARE_OF_AN_ADDED_WORD = 3e-4
_LEAST_MASS = 1e-7
EXTRA_CANDIDATES = 3
"""Asked of the source below, since the user's counts may lift a word into the best few."""
_CONTEXT_CHARACTERS = 100
_CACHE_SIZE = 8192

Terms = dict[str, tuple[float, tuple[float, ...]]]


class _Profile(NamedTuple):
    """The parts of a word's score that do not depend on the context."""

    folded: str
    spelling: str
    model_rate: float
    preference: float
    unigram: float


class PersonalMixture(Rescorer):
    """The source below is asked outside the lock, so that a slow answer holds up no other."""

    def __init__(self, below: CandidateSource, words: "PersonalWords") -> None:
        super().__init__(below)
        self._words = words

    def best(self, cursor: Cursor, count: int) -> list[Candidate]:
        if not self._words.refresh():
            return self.below.best(cursor, count)
        found = self.below.best(cursor, count + EXTRA_CANDIDATES)
        with self._words.lock:
            return self._words.mix(cursor, found, count)

    def score(self, cursor: Cursor, choices: Sequence[str]) -> list[float]:
        """Mix the first word of each choice. The source below judges the rest of a phrase."""
        scores = self.below.score(cursor, choices)
        if not self._words.refresh():
            return scores
        firsts = [next(iter(choice.split()), "") for choice in choices]
        unmixed = self.below.score(cursor, firsts)
        with self._words.lock:
            return [
                score - own + math.log10(self._words.mix_one(cursor, first, 10**own) or 1e-99)
                for score, first, own in zip(scores, firsts, unmixed, strict=True)
            ]


class PersonalWords:
    """A dictionary's counts in memory, since a keystroke cannot wait for a query."""

    def __init__(self, dictionary: Dictionary, speller: Speller) -> None:
        self.lock = threading.Lock()
        """Guards the dictionary as well as these counts."""
        self._dictionary, self._speller = dictionary, speller
        self.revision = 0
        """Goes up with every change."""
        self._model_rates: dict[str, float] = {}
        self._tokens_of = functools.lru_cache(_CACHE_SIZE)(context_tokens)
        self._profile = functools.cache(self._compute_profile)
        self._prefix_totals = functools.lru_cache(_CACHE_SIZE)(self._compute_prefix_totals)
        self._clear()

    def refresh(self) -> bool:
        """Read what any process has changed in the dictionary. Tell whether it has words."""
        with self.lock:
            if self._dictionary.may_have_changed():
                self._apply(self._dictionary.changes())
            return bool(self._entries)

    @property
    def has_blocks(self) -> bool:
        return bool(self._blocked)

    def is_blocked(self, folded: str) -> bool:
        if not self._blocked:
            return False
        # The word in `l'école` or `parents'`; but the end of `we'll` is none.
        stem = folded.rstrip("'").rpartition("'")[2]
        return not self._blocked.isdisjoint((folded, bare_word(folded), stem * (len(stem) > 2)))

    def is_added(self, folded: str) -> bool:
        entry = self._entries.get(folded)
        return entry is not None and entry.added

    def has(self, folded: str) -> bool:
        return folded in self._entries

    def distinctive_words(self) -> list[tuple[str, str, float]]:
        """Return the words that the user makes likelier: folded, spelled, and as a model's rate."""
        scale = self._unigram_scale / factor("preference", preference_features(0, 0, self._totals))
        return [
            (word, self._entries[word].word, weight * scale)
            for word, weight in self._unigrams.weights.items()
            if weight * scale > self._model_rates.get(word, 0.0)
        ]

    def mix(self, cursor: Cursor, candidates: list[Candidate], count: int) -> list[Candidate]:
        """Return the best `count` among the candidates and the user's words that fit the cursor."""
        prefix, model_mass, total, own_words = self._prefix_totals(
            cursor.typed, cursor.first_id, cursor.end_id, count
        )
        profile, scores, spellings = self._profile, {}, {}
        for spelling, share in candidates:
            word, spellings[word], _, preference, unigram = profile(spelling)
            probability = share * model_mass
            scores[word] = probability * preference + unigram
            total += probability * preference - probability

        fitting = []
        for followers, weight in self._contexts(cursor.before):
            fitting_count, words = followers.best(prefix, count)
            if not words:  # A longer context has no word that this one lacks.
                break
            total += weight * fitting_count
            fitting.append((followers.weights, weight))
            own_words = own_words + [
                profile(self._entries[word].word) for word in words if word not in scores
            ]
        # A word that the source left out is less likely than its last, if it has any more.
        ceiling = probability / 2 if len(candidates) > count else 0.0
        for word, spelling, rate, preference, unigram in own_words:
            if word not in scores:
                scores[word] = (rate if rate < ceiling else ceiling) * preference + unigram
                spellings[word] = spelling
        for counts, weight in fitting:
            for word in scores:
                if word in counts:
                    scores[word] += weight * counts[word]

        listed = sum(scores.values())
        if listed > total or (listed and not ceiling and len(scores) <= count):
            total = listed
        best = sorted(scores, key=scores.__getitem__, reverse=True)[:count]
        return [(spellings[word], scores[word] / total) for word in best]

    def mix_one(self, cursor: Cursor, spelling: str, probability: float) -> float:
        """Return the score of a word, given its probability from the source below."""
        word, _, _, preference, unigram = self._compute_profile(spelling)
        contexts = self._contexts(cursor.before)
        in_context = sum(weight * after.weights.get(word, 0.0) for after, weight in contexts)
        total = 1 + self._unigram_scale * self._unigrams.total
        total += sum(weight * after.total for after, weight in contexts)
        return min((probability * preference + unigram + in_context) / total, 1.0)

    def terms(self, cursor: Cursor, candidates: list[Candidate], count: int) -> dict[str, Terms]:
        """For fitting: each word that `mix` weighs, with the amount and features of its terms."""
        prefix, mass, *_ = self._prefix_totals(cursor.typed, cursor.first_id, cursor.end_id, count)
        below = {fold(spelling): share * mass for spelling, share in candidates}
        ceiling = candidates[-1][1] * mass / 2 if len(candidates) > count else 0.0
        contexts, totals = [after for after, _ in self._contexts(cursor.before)], self._totals
        own = [word for one in (self._unigrams, *contexts) for word in one.best(prefix, count)[1]]
        explained: dict[str, Terms] = {}
        for word in dict.fromkeys([*below, *own]):
            rate = self._model_rates.get(word, 0.0)
            uses = self._entries[word].count if word in self._entries else 0
            amount = below.get(word, min(rate, ceiling))
            terms: Terms = {"preference": (amount, preference_features(uses, rate, totals))}
            if uses:
                terms["unigram"] = 1.0, unigram_features(uses - DISCOUNT, totals)
            for name, after in zip(CONTEXTS, contexts, strict=False):
                if word in after.weights:
                    terms[name] = after.weights[word], context_features(after, totals)
            explained[word] = terms
        return explained

    def _clear(self) -> None:
        self.compounds = CompoundEntries()
        self._blocked: set[str] = set()
        self._entries: dict[str, Entry] = {}
        """By folded word, without the blocked ones."""
        self._unigrams = Followers()
        self._after: defaultdict[str, Followers] = defaultdict(Followers)
        """By the one or two tokens before."""
        self._added: set[str] = set()
        self._totals = Totals()
        self._unigram_scale = 1.0
        """unigram(w) is this times the word's weight in `_unigrams`."""
        self._last_contexts: tuple[str, list[tuple[Followers, float]]] | None = None
        self._tokens_of.cache_clear()

    def _apply(self, changes: Changes) -> None:
        if changes.is_everything:
            self._clear()  # As after every change to the added and blocked entries.
            self.compounds = CompoundEntries(
                (entry.word for entry in changes.words if entry.added),
                (entry.word for entry in changes.words if entry.blocked),
            )
        elif not (changes.words or changes.phrases or changes.removed):
            return
        self.revision += 1
        for removed in changes.removed:
            for word in removed.words:
                self._entries.pop(word, None)
                self._unigrams.drop(word)
            for earlier, previous, word in removed.phrases:
                self._after[_context(earlier, previous)].drop(word)
        changed = {fold(entry.word): entry for entry in changes.words}
        self._blocked.update(word for word, entry in changed.items() if entry.blocked)
        changed = {word: entry for word, entry in changed.items() if not self.is_blocked(word)}
        self._entries.update(changed)
        if self._entries and not self._model_rates:
            self._model_rates = self._speller.words_above(_LEAST_RATE)
        unusual = (
            self._entries[word].count for word in self._entries.keys() - self._model_rates.keys()
        )
        self._totals = Totals(sum(entry.count for entry in self._entries.values()), sum(unusual))
        self._unigram_scale = factor("unigram", unigram_features(1, self._totals))
        self._added.update(word for word, entry in changed.items() if entry.added)
        for word in changed.keys() | (self._added & self._entries.keys()):
            self._unigrams.put(word, self._unigram_weight(self._entries[word]))
        for earlier, previous, word, count in changes.phrases:
            if word in self._entries:
                self._after[_context(earlier, previous)].put(word, count - DISCOUNT)
        self._profile.cache_clear()
        self._prefix_totals.cache_clear()
        self._last_contexts = None

    def _unigram_weight(self, entry: Entry) -> float:
        features = unigram_features(max(entry.count - DISCOUNT, 0), self._totals)
        unigram = factor("unigram", features)
        if entry.added:  # It ranks as if the model gave it this rate.
            preference = factor("preference", preference_features(0, 0, self._totals))
            unigram += _SHARE_OF_AN_ADDED_WORD * preference
        return unigram / self._unigram_scale

    def _compute_prefix_totals(
        self, typed: str, first_id: int, end_id: int, count: int
    ) -> tuple[str, float, float, list[_Profile]]:
        """Return what `mix` needs to know of a prefix, whatever the context.

        That is the folded prefix; the model's unigram probability of the words that begin with it;
        that plus the user's unigram scores of such words; and the user's best `count` of them.
        """
        prefix = fold(typed)
        model_mass = self._speller.probability(first_id, end_id) + _LEAST_MASS
        own_count, words = self._unigrams.best(prefix, count)
        best = [self._profile(self._entries[word].word) for word in words]
        return prefix, model_mass, model_mass + own_count * self._unigram_scale, best

    def _compute_profile(self, spelling: str) -> _Profile:
        word = fold(spelling)
        entry, model_rate = self._entries.get(word), self._model_rates.get(word, 0.0)
        count = entry.count if entry else 0
        preference = factor("preference", preference_features(count, model_rate, self._totals))
        unigram = self._unigrams.weights.get(word, 0.0) * self._unigram_scale
        # The model knows better where a word takes a capital, unless the user has said.
        spelling = entry.word if entry and entry.added else spelling
        return _Profile(word, spelling, model_rate, preference, unigram)

    def _contexts(self, before: str) -> list[tuple[Followers, float]]:
        """Return the counts after the last token and after the last two, with their weights."""
        if self._last_contexts and self._last_contexts[0] == before:
            return self._last_contexts[1]
        # From the text rather than from the model's ids, which the user's own words lack.
        tokens: tuple[str, ...] = ("", LINE_START)
        for chunk in before[-_CONTEXT_CHARACTERS:].rstrip(" ").rsplit(" ", 2)[-2:]:
            tokens += self._tokens_of(chunk)
        contexts = []
        if pairs := self._after.get(tokens[-1]):
            contexts.append((pairs, context_weight(1, pairs, self._totals)))
            if triples := self._after.get(f"{tokens[-2]} {tokens[-1]}"):
                contexts.append((triples, context_weight(2, triples, self._totals)))
        self._last_contexts = before, contexts
        return contexts


def _context(earlier: str, previous: str) -> str:
    return f"{earlier} {previous}" if earlier else previous
