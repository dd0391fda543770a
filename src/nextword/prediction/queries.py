"""Completing a whole query: those that were searched, by their counts, and then unseen ones."""

import heapq
from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from nextword.candidates.cursor import Cursor
from nextword.candidates.engine import Engine
from nextword.model.mass import token_chances
from nextword.model.queries import Queries
from nextword.prediction.casing import casing_at
from nextword.prediction.phrases import Suggest
from nextword.prediction.suggestion import Suggestion
from nextword.text.characters import fold
from nextword.text.tokenizer import END, tokenize

_END = np.array([END], np.uint32)
_WIDTH, _MAX_STEPS, _LONGEST = 10, 60, 6
_LEAST_STEP = 0.05
"""An unseen query grows only by a word that has this share among the next words."""


class QueryCompletions:
    def __init__(self, engine: Engine) -> None:
        self._model, self._ngrams = engine.model, engine.ngrams
        self._queries = Queries(engine.model.file)

    def best(
        self, text: str, count: int, suggest: Suggest, allows: Callable[[str, str], bool]
    ) -> list[Suggestion]:
        """Return the rest of `count` queries, each from the start of the begun word."""
        line = text.rpartition("\n")[2]
        *finished, begun = f"{line}.".split()
        begun = begun[:-1]
        start = len(text) - len(begun)
        before = line[: len(line) - len(begun)]
        write = casing_at(self._ngrams.reader.read(line)._replace(typed=begun), self._model)

        span = self._queries.span(fold(" ".join([*finished, begun])))
        # All unseen queries together weigh as one more search, so they come last.
        total = self._queries.searches(span) + 1
        rests = (
            (query.split(" ", len(finished))[-1], searches)
            for query, searches in self._queries.most_searched(span)
        )
        seen = (
            Suggestion(_with_first_word(write, rest), searches / total, start)
            for rest, searches in rests
            if allows(before, rest) and allows(before, " ".join(tokenize(rest)))
        )
        found = {_whole(text, one): one for one in islice(seen, count)}
        unseen = self._unseen(text, count, suggest)
        while len(found) < count and (one := next(unseen, None)):
            found.setdefault(_whole(text, one), one._replace(probability=one.probability / total))
        return list(found.values())

    def _unseen(self, text: str, count: int, suggest: Suggest) -> Iterator[Suggestion]:
        """Yield the likeliest ways to the query's end, by a best-first search."""
        heap = [(-one.probability, False, one) for one in suggest(text, max(count, _WIDTH))]
        heapq.heapify(heap)
        steps = 0
        while heap:
            cost, is_whole, phrase = heapq.heappop(heap)
            if is_whole:
                yield phrase._replace(probability=-cost)
                continue
            taken = f"{text[: phrase.start]}{phrase.word} "
            cursor = self._ngrams.reader.read(taken)
            ends = min(float(token_chances(self._model.trie, cursor.history, _END)[0]), 1.0)
            heapq.heappush(heap, (cost * ends, True, phrase))
            steps += 1
            if steps > _MAX_STEPS or phrase.word.count(" ") + 1 >= _LONGEST:
                continue
            goes_on, used = self._ngrams.word_mass(cursor), fold(taken).split()
            for word, share, _ in suggest(taken, _WIDTH):
                if share >= _LEAST_STEP and fold(word) not in used and self._follows(cursor, word):
                    longer = phrase._replace(word=f"{phrase.word} {word}")
                    heapq.heappush(heap, (cost * share * goes_on, False, longer))

    def _follows(self, cursor: Cursor, word: str) -> bool:
        """Tell whether the last word makes this one likelier than it is anyway."""
        tokens, sums = self._ngrams.tokens(word)[:1], self._ngrams.allowed.unigram_sums
        [after] = token_chances(self._model.trie, cursor.history[-1:], tokens)
        return bool(after > sums[tokens[0] + 1] - sums[tokens[0]])


def _with_first_word(write: Callable[[str], str], words: str) -> str:
    first, space, others = words.partition(" ")
    return write(first) + space + others


def _whole(text: str, suggestion: Suggestion) -> str:
    return fold(text[: suggestion.start] + suggestion.word)
