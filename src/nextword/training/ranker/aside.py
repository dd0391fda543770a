"""Setting lines aside for the ranker's network, unseen by the n-grams and vectors it weighs."""

from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from nextword.candidates.filtering import WordFilter
from nextword.candidates.ranker.features import FeatureInputs
from nextword.candidates.ranker.vectors import Rows, assign_rows
from nextword.counting.ingest import TokenizedText
from nextword.counting.sampling import draw_lines
from nextword.counting.shards import FORM_MASK, IS_ATTACHED, Shard
from nextword.counting.vocabulary import CorpusVocabulary, Renumbering
from nextword.evaluation.perplexity import token_ids
from nextword.execution.storage import Store
from nextword.execution.workspace import Workspace
from nextword.model.mass import AllowedWords
from nextword.model.model import Model
from nextword.text.strings import Ids
from nextword.text.tokenizer import GAP, MARKERS
from nextword.training.counted import Counted
from nextword.training.estimation import estimate
from nextword.training.options import Options
from nextword.training.ranker.leaving_out import leave_out
from nextword.training.ranker.plan import MIN_WORDS, RankerPlan

MIN_LINES = 24
_STAGE = "Setting lines aside"
_MAX_ASIDE_SHARE = 0.15
_MAX_NEW_ROWS, _MOST_USES_OF_A_RARE_WORD = 8000, 3
# Text that the tokenizer reads as each marker.
_MARKER_TEXT = dict(zip(MARKERS, (GAP, "", "\n", "1", "a.com", "a@a.com", "@a"), strict=True))


class NoRankerError(Exception):
    """No ranker can be fitted on this text. The message says why."""


@dataclass
class SetAside:
    lines: list[str]
    tokens: Ids
    """Of those lines."""
    rest: list[tuple[Shard, Renumbering]]
    """What the word vectors and the deep model learn from. Lines drawn from a base come last."""
    model: Model
    """The n-grams of the rest, built as the final ones are."""
    inputs: FeatureInputs
    counts: np.ndarray
    """Of each word, in all the text."""

    def frequent_words(self, rows: int) -> Ids:
        """Return the words with vectors of their own. The others share a few rows."""
        counts = self.counts.copy()
        counts[: len(MARKERS)] = counts.max() + 1
        return np.argsort(-counts, kind="stable")[: rows - min(rows // 8, 512)].astype(np.uint32)

    def common_words(self) -> Ids:
        """Return the words that deserve vectors of their own beside a base's, commonest first."""
        by_count = np.argsort(-self.counts, kind="stable")[:_MAX_NEW_ROWS]
        return by_count[self.counts[by_count] > _MOST_USES_OF_A_RARE_WORD].astype(np.uint32)

    def row_of_word(self, frequent: Ids, rows: int) -> Rows:
        return assign_rows(
            self.model.vocabulary.words, self.model.vocabulary.shapes, frequent, rows
        )


class Split(NamedTuple):
    lines: list[str]
    aside: list[Shard]
    """Those lines, copies included, in a shard for each of the whole text's."""
    rest: TokenizedText
    vocabulary: CorpusVocabulary
    """For counting the rest."""


def set_aside(counted: Counted, plan: RankerPlan, options: Options) -> SetAside:
    """Set some lines aside, and build the n-grams without them. It uses up the counts."""
    workspace = counted.workspace
    words = sum(shard.written_words for shard in counted.text.shards if not shard.saved)
    if words < plan.min_words:
        raise NoRankerError(
            f"the count files or lists have lines with under {plan.min_words:,} words"
        )
    share = min(_MAX_ASIDE_SHARE, plan.aside_words / words)
    lines, aside, text, vocabulary = split_lines(
        counted.text, counted.vocabulary, share, options.seed, workspace
    )
    if not text.shards or len(lines) < MIN_LINES * plan.min_words / MIN_WORDS:
        raise NoRankerError("the text has too few distinct lines to set some aside")

    workspace.progress(_STAGE, 0)
    counted = replace(counted, workspace=workspace.without_progress())
    leave_out(counted, aside)
    model = estimate(replace(counted, text=text, vocabulary=vocabulary), options).open(workspace)
    counted.levels.clear()
    counted.suffixes.clear()
    workspace.progress(_STAGE, 1)

    # A word that occurs only in the lines set aside must be unknown, as it would be in new text.
    tokens = token_ids(model, "".join(f"{line}\n" for line in lines).encode())
    offerable = WordFilter.of(model).offerable(model.vocabulary)
    counts = vocabulary.counts
    if base := options.joined_base:  # A word of the base counts as if seen once.
        counts = counts + (base.ngrams.unigrams > 0)
    offerable &= counts > np.bincount(tokens, minlength=len(model.vocabulary))
    inputs = FeatureInputs.of(model, AllowedWords.of(model.trie, offerable))
    rest = list(zip(text.shards, vocabulary.renumberings, strict=True))
    if base and base.ranker:
        rest.append(base.reminder(vocabulary, words, options.seed, workspace))
    return SetAside(lines, tokens, rest, model, inputs, counts)


def split_lines(
    text: TokenizedText, vocabulary: CorpusVocabulary, share: float, seed: int, workspace: Workspace
) -> Split:
    """Set aside about `share` of the distinct lines."""
    pairs = list(zip(text.shards, vocabulary.renumberings, strict=True))
    job = partial(_split_shard, share=share, seed=seed, store=workspace.store)
    divided = list(workspace.distribute(job, pairs, lambda pair: pair[0].bytes_to_scan))
    lines = list(dict.fromkeys(line for *_, aside in divided for line in aside))
    rest = [(own, pair[1]) for (own, *_), pair in zip(divided, pairs, strict=True)]
    rest = [(own, renumbering) for own, renumbering in rest if len(own.tokens) or own.saved]
    return Split(
        lines,
        [aside for _, aside, _ in divided],
        replace(text, shards=[shard for shard, _ in rest]),
        replace(vocabulary, renumberings=[renumbering for _, renumbering in rest]),
    )


def _split_shard(
    pair: tuple[Shard, Renumbering], share: float, seed: int, store: Store
) -> tuple[Shard, Shard, list[str]]:
    """Return a shard without about `share` of its lines, one with only those, and their text."""
    shard = pair[0]
    is_aside = draw_lines(*pair, share, seed)
    aside = shard.tokens[:][is_aside]
    forms = (_MARKER_TEXT.get(form, form) for form in shard.forms.take(aside & FORM_MASK).tolist())
    gaps = np.where(aside & IS_ATTACHED, "", " ").tolist()
    text = "".join(gap + form for gap, form in zip(gaps, forms, strict=True))
    lines = [line.strip(" ") for line in text.split("\n")[:-1]]
    rest = replace(shard.with_tokens(~is_aside, store), lines=shard.lines - len(lines))
    return rest, replace(shard.with_tokens(is_aside, store), saved=()), lines
