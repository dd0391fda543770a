"""Typing the same test lines with one n-gram model after another.

The typist of `evaluate` calls `suggest` at every key. Here one kernel types all the words, on all
threads, with the n-grams' own best words. No slip is mended, which would favour no model.
"""

from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword.candidates.cursor import Cursor, fill_cursor
from nextword.evaluation.typist import SLOTS, LineScore, Taken, score_line, targets_of
from nextword.execution.workspace import Workspace
from nextword.experiments.results import Hits
from nextword.kernels import kernel
from nextword.model.search import Flags, best_words
from nextword.model.trie import Trie, match_history
from nextword.model.vocabulary import WordIndex
from nextword.prediction.casing import casing_at
from nextword.prediction.predictor import Predictor
from nextword.text.characters import Bytes, character_at, encode, fold
from nextword.text.cleaning import Cleaner
from nextword.text.strings import Ids, Positions, Strings

_CONTEXT = 120
"""So many characters hold the longest n-gram."""
_SEPARATOR = "\n\0\n"
_TAKEN = np.dtype([("letters", np.int64), ("place", np.int64), ("previous", np.uint32)], align=True)


class _Prompts(NamedTuple):
    """For each target, the text before it and then the target, folded."""

    text: Bytes
    bounds: Positions
    """Where each context starts and where its target does, in turn; and the end."""
    opens_line: Flags


class TypingTest:
    def __init__(self, lines: list[str], workspace: Workspace) -> None:
        self.lines, self._workspace = lines, workspace
        self._by_line = [targets_of(line) for line in lines]
        self.targets = list(chain.from_iterable(self._by_line))
        self._sizes = np.array([len(targets) for targets in self._by_line])
        self._words = Strings.of(target.written for target in self.targets).convert(fold)
        self._cleaner: Cleaner | None = None
        self._prompts: _Prompts | None = None

    def hits(self, predictor: Predictor) -> Hits:
        is_hit = self._type(predictor, keystrokes=False)[1]["place"] >= 0
        lines = np.repeat(np.arange(len(self.lines)), self._sizes)
        return np.column_stack((np.bincount(lines, is_hit, len(self.lines)), self._sizes))

    def line_scores(self, predictor: Predictor, *, keystrokes: bool) -> list[LineScore]:
        ids, taken = self._type(predictor, keystrokes=keystrokes)
        model, spell = predictor.model, predictor.engine.ngrams.spell_after

        def outcome(index: int, letters: int, place: int, previous: int) -> Taken | None:
            if place < 0 or letters:
                return None if place < 0 else Taken(letters, place, is_cased=False)
            target, history = self.targets[index], np.array([previous], np.uint32)
            write = casing_at(Cursor(target.before(_CONTEXT), "", history, 0, 0), model)
            return Taken(0, place, write(spell(history, int(ids[index]))) == target.written)

        return self.score(outcome(index, *row) for index, row in enumerate(taken.tolist()))

    def score(self, outcomes: Iterable[Taken | None]) -> list[LineScore]:
        """Add up, line by line, what became of each of `targets`."""
        remaining = iter(outcomes)
        return [
            score_line(line, zip(targets, remaining, strict=False))
            for line, targets in zip(self.lines, self._by_line, strict=True)
        ]

    def _type(self, predictor: Predictor, *, keystrokes: bool) -> tuple[Ids, NDArray[np.void]]:
        model, offerable = predictor.model, predictor.engine.ngrams.allowed.offerable
        if self._prompts is None or model.cleaner != self._cleaner:
            self._prompts, self._cleaner = self._prompts_for(model.cleaner), model.cleaner
        ids, taken = model.vocabulary.ids(self._words), np.empty(len(self.targets), _TAKEN)
        fixed = model.trie, model.vocabulary.index, offerable, self._prompts, ids, keystrokes, taken
        self._workspace.run_in_slices(lambda *span: _type_targets(*fixed, *span), len(ids))
        return ids, taken

    def _prompts_for(self, cleaner: Cleaner | None) -> _Prompts:
        contexts = [target.before(_CONTEXT).replace("\0", " ") for target in self.targets]
        if cleaner and contexts:  # One call for all, since each takes long to set up.
            joined = _SEPARATOR.join(f"{context} " for context in contexts)
            contexts = cleaner.clean_text(joined).split(_SEPARATOR)
        pairs = zip(map(fold, contexts), self._words.tolist(), strict=True)
        pieces = list(map(encode, chain.from_iterable(pairs)))
        return _Prompts(
            np.frombuffer(b"".join(pieces), np.uint8),
            np.cumsum([0, *map(len, pieces)]),
            np.array([target.start <= _CONTEXT for target in self.targets], np.bool_),
        )


@kernel
def _type_targets(
    trie: Trie,
    index: WordIndex,
    offerable: Flags,
    prompts: _Prompts,
    ids: Ids,
    keystrokes: bool,
    taken: NDArray[np.void],
    first_target: int,
    stop_target: int,
) -> None:
    """Note after how many letters each target is offered, and in which place; -1 for never."""
    for target in range(first_target, stop_target):
        first, start, end = prompts.bounds[2 * target : 2 * target + 3]
        outcome, history = taken[target], np.empty(2 * (end - first) + 1, np.uint32)
        outcome.letters, outcome.place, cursor = 0, -1, start
        while offerable[ids[target]] and cursor < end:
            text, opens_line = prompts.text[first:cursor], prompts.opens_line[target]
            count, typed_start, first_id, end_id = fill_cursor(index, text, opens_line, history)
            matches = match_history(trie, history[:count])
            words = best_words(trie, matches, offerable, first_id, end_id, SLOTS)[0]
            for place, word in enumerate(words):
                if word == ids[target] and first + typed_start == start:
                    outcome.place, outcome.previous = place, history[count - 1]
            if outcome.place >= 0 or not keystrokes:
                break
            cursor += character_at(prompts.text, cursor)[1]
            outcome.letters += 1
