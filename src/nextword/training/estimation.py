"""Estimation. In: counts. Out: smoothed, packed n-grams, pruned by entropy to any maximum size."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from nextword.errors import NextwordError
from nextword.execution.workspace import Workspace
from nextword.model.cleaning import pack_cleaner
from nextword.model.model import ModelContents
from nextword.model.offensive import pack_offensive
from nextword.model.packing import pack_trie
from nextword.model.tables import Floats
from nextword.model.vocabulary import pack_vocabulary
from nextword.training.counted import Counted
from nextword.training.entropy_pruning import prune_below, pruning_scores
from nextword.training.options import Options
from nextword.training.smoothing.methods import METHODS

_THRESHOLDS = 200_000
_CLOSE_ENOUGH = 0.001
_SECANT_TRIES = 6


def estimate(counted: Counted, options: Options) -> ModelContents:
    """The counts are left as they are, so that another method can use them."""
    parameter, fit = options.method_parameter, METHODS[options.method].fit_parameter
    if parameter is None and fit:
        parameter = fit(counted)  # Once, and before any pruning by entropy.
    if options.max_bytes:
        return _prune_to_size(counted, parameter, options)
    return _smooth_and_pack(counted, parameter, options)


def _smooth_and_pack(counted: Counted, parameter: Any, options: Options) -> ModelContents:
    text, vocabulary, workspace = counted.text, counted.vocabulary, counted.workspace
    method = METHODS[options.method]
    tables = method.smooth(counted) if parameter is None else method.smooth(counted, parameter)
    base, exceptions = options.joined_base, counted.case_exceptions
    if base:
        tables, exceptions = base.mix(tables), base.with_case_exceptions(exceptions)
    workspace.progress("Smoothing", 1)
    levels, arrays = pack_trie(tables, options.bits, workspace)
    del tables
    workspace.page_out()
    arrays |= pack_vocabulary(
        vocabulary.words, vocabulary.spellings, exceptions, vocabulary.abbreviations
    )
    arrays |= pack_offensive(text.offensive)
    settings, corrections = pack_cleaner(text.corpus.cleaner)
    settings |= {
        "language": text.corpus.language,
        "method": options.method,
        "normalised": method.normalised,
        "prune": counted.thresholds,
        "bits": options.bits,
        "trained_on": {"lines": text.lines, "words": text.words},
    }
    if base:
        settings |= base.settings
    if method.parameter and options.method_parameter is not None:
        settings["parameter"] = {method.parameter.name: float(options.method_parameter)}
    if options.max_bytes:
        settings["max_size"] = options.max_bytes
    return ModelContents(settings | {"levels": levels}, arrays | corrections)


def _prune_to_size(counted: Counted, parameter: Any, options: Options) -> ModelContents:
    """Search for the lowest pruning threshold whose model fits: by secant steps, then bisection.

    Every try is built and measured, so the result never rests on an estimate of its size.
    """
    workspace, limit = counted.workspace, options.ngram_bytes
    scores = pruning_scores(counted)
    exception_scores = _exception_scores(counted, scores)
    thresholds, stride = _thresholds(scores, workspace)

    def attempt(step: int) -> tuple[ModelContents, int]:
        kept = prune_below(counted, scores, thresholds[step])
        kept.case_exceptions = counted.case_exceptions[exception_scores >= thresholds[step]]
        contents = _smooth_and_pack(kept, parameter, options)
        return contents, contents.size

    best, size = attempt(0)
    if size > limit:
        raise NextwordError(
            f"No model of this text fits in {options.max_bytes:,} bytes: the smallest takes "
            f"{size + options.reserved_bytes:,}. Raise --max-size, or lower --order."
        )
    fits, too_large, step, tries = 0, len(thresholds), 0, 0
    slack, step_bytes = _CLOSE_ENOUGH * limit, 5.0 * stride
    while too_large - fits > 1 and not 0 <= limit - size <= slack:
        tries += 1
        workspace.progress("Pruning", tries / (tries + 2))
        guess = step + round((limit - slack / 2 - size) / step_bytes)
        if tries > _SECANT_TRIES:
            guess = (fits + too_large) // 2
        guess = min(max(guess, fits + 1), too_large - 1)
        contents, new_size = attempt(guess)
        step_bytes = max((new_size - size) / (guess - step), stride)
        step, size = guess, new_size
        if size <= limit:
            best, fits = contents, step
        else:
            too_large = step
    workspace.progress("Pruning", 1)
    return best


def _thresholds(scores: Sequence[Floats], workspace: Workspace) -> tuple[list[float], int]:
    """Return falling thresholds, from keeping no n-gram to all, and how many more each keeps."""
    stride = sum(map(len, scores[1:])) // _THRESHOLDS + 1
    pieces = [
        score[part][-part.start % stride :: stride].copy()
        for score in scores[1:]
        for part in workspace.slices(len(score))
    ]
    sample = np.concatenate([scores[0][:0], *pieces])
    return [math.inf, *np.unique(sample)[::-1].tolist(), 0.0], stride


def _exception_scores(counted: Counted, scores: Sequence[Floats]) -> Floats:
    """A spelling that depends on the word before is kept with the bigram of the two."""
    previous, words = counted.case_exceptions[:, :2].T.astype(np.int64)
    result = np.zeros(len(words), np.float32)
    if len(scores) > 1:
        bigrams = counted.find_extensions(0, previous, words)
        for own in counted.by_slices(1, bigrams):
            result[own] = scores[1][bigrams[own]]
    return result
