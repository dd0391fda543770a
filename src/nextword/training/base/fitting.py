"""Fitting the weights that mix a text with its base, on lines that the text's n-grams never saw."""

from dataclasses import replace

import numpy as np

from nextword.counting.ingest import TokenizedText
from nextword.counting.vocabulary import CorpusVocabulary
from nextword.evaluation.perplexity import token_ids
from nextword.execution.workspace import Workspace
from nextword.files import PathLike
from nextword.model.offensive import open_offensive
from nextword.text.tokenizer import UNKNOWN
from nextword.training.base.gates import Examples, fit_weights
from nextword.training.base.mixture import Overlay
from nextword.training.base.model import Base, join_base, open_base
from nextword.training.counted import count_text
from nextword.training.estimation import estimate
from nextword.training.options import Options
from nextword.training.ranker.aside import split_lines

STAGE = "Mixing with the base"

_HELD_OUT_WORDS, _MAX_HELD_OUT_SHARE = 15_000, 0.2
_STIFFNESS, _STEPS = 10.0, 40
# Whoever types the text's subject also types ordinary sentences. So lines drawn from the base make
# up a part of what the weights must predict.
_DRAWN_LINES, _DRAWN_LENGTH, _DRAWN_IMPORTANCE = 400, 20, 0.6


def fit_base(
    name: PathLike,
    text: TokenizedText,
    own: CorpusVocabulary,
    options: Options,
    workspace: Workspace,
) -> tuple[TokenizedText, CorpusVocabulary, Base]:
    """Return the text with the language and flags of the base, the words of both, and the base."""
    workspace.progress(STAGE, 0)
    model = open_base(name, text.corpus.language)
    corpus = replace(text.corpus, language=text.corpus.language or model.language)
    text = replace(text, corpus=corpus, offensive=text.offensive | open_offensive(model.file))
    base, vocabulary = join_base(model, text, own, options.order, workspace)
    workspace.progress(STAGE, 0.3)
    share = min(_MAX_HELD_OUT_SHARE, _HELD_OUT_WORDS / max(text.written_words, 1))
    lines, _, rest, renumbered = split_lines(text, vocabulary, share, options.seed, workspace)
    if lines and rest.shards:
        examples = examples_of(lines, rest, renumbered, base, options, workspace)
        weights = fit_weights([examples], base.weights, _STIFFNESS, _STEPS)
        base = replace(base, weights=weights, fitted_on=int((examples.importance == 1).sum()))
    workspace.progress(STAGE, 1)
    return text, vocabulary, base


def examples_of(
    lines: list[str],
    text: TokenizedText,
    vocabulary: CorpusVocabulary,
    base: Base,
    options: Options,
    workspace: Workspace,
) -> Examples:
    """Return what the base and the n-grams of `text` say of other lines."""
    quiet = workspace.without_progress()
    counted = count_text(text, vocabulary, options.thresholds(text.words), quiet)
    own = estimate(counted, replace(options, bits=32)).open(workspace)
    held_out = token_ids(own, "".join(f"{line}\n" for line in lines).encode())
    # A word that only these lines have would be unknown in new text.
    is_new = (counted.levels[0].counts == 0) & (base.ngrams.unigrams == 0)
    held_out[is_new[held_out]] = UNKNOWN
    count = _DRAWN_LINES if base.knows_sentences else 0
    drawn = base.ngrams.sample(count, _DRAWN_LENGTH, options.seed)
    tokens = np.concatenate((held_out, drawn))
    of_drawn = min(0.99, _DRAWN_IMPORTANCE * len(held_out) / max(len(drawn), 1))
    importance = np.repeat([1, of_drawn], [len(held_out), len(drawn)]) * (tokens != UNKNOWN)
    return Overlay(own.tables(), base.ngrams).examples(tokens, importance)
