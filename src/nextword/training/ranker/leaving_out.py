"""Taking some lines' n-grams off the counts of a text, which spares counting the rest again.

The result equals a new count, with three exceptions that are too small to matter to the ranker.
The counts of counts and the case exceptions stay those of the whole text. And a pruned n-gram is
taken to have had no uses outside those lines, which is sure only if pruning stops at a count of 1.
"""

from collections.abc import Sequence

import numpy as np

from nextword.counting.counts import CountedLevel, count_ngrams
from nextword.counting.shards import Shard
from nextword.execution.workspace import Workspace
from nextword.model.search import Flags
from nextword.text.strings import Positions
from nextword.text.tokenizer import START
from nextword.training.counted import Counted
from nextword.training.smoothing.suffixes import link_suffixes


def leave_out(counted: Counted, shards: Sequence[Shard]) -> None:
    """Change `counted` in place. Each of its shards has one in `shards`, with the lines to go."""
    levels, workspace = counted.levels, counted.workspace
    own = count_ngrams(shards, counted.vocabulary, (0,) * len(levels), workspace).levels
    own_suffixes = link_suffixes(own, workspace)
    positions, opens_line = _locate(counted, own)
    counted.suffixes.clear()

    # From the top down: an n-gram's adjusted count falls with each longer one that vanishes.
    longer_gone, totals = np.empty(0, np.int64), np.zeros(len(own[-1].words), np.int64)
    adjusted = own[-1].counts.astype(np.int64)
    for depth, level in reversed(list(enumerate(levels))):
        at, counts = positions[depth], own[depth].counts.astype(np.int64)
        adjusted = np.where(opens_line[depth], counts, adjusted)
        left = np.zeros(len(at), np.int64)
        for part in counted.by_slices(depth, at):
            left[part] = level.counts[at[part]] - counts[part]
            entries, old = at[part], level.adjusted[at[part]].astype(np.int64)
            adjusted[part] = np.minimum(adjusted[part], old - (left[part] > 0))
            level.counts[entries], level.adjusted[entries] = left[part], old - adjusted[part]
            level.totals[entries] = level.totals[entries] - totals[part]
        # The position of a unigram is its word id, so every one stays.
        gone = at[(at >= 0) & (left <= counted.thresholds[depth])] if depth else at[:0]
        _drop(level, gone, longer_gone, workspace)
        if depth:
            longer_gone, shorter = gone, own[depth - 1]
            totals = np.diff(np.append(0, np.cumsum(adjusted))[shorter.starts])
            adjusted = np.bincount(own_suffixes[depth][left == 0], minlength=len(shorter.words))
    counted.suffixes += link_suffixes(levels, workspace)


def _locate(counted: Counted, own: Sequence[CountedLevel]) -> tuple[list[Positions], list[Flags]]:
    """Return where each n-gram of `own` is in `counted`, or -1; and whether it opens a line."""
    positions = [own[0].words.astype(np.int64)]
    opens_line = [positions[0] == START]
    for depth, level in enumerate(own[1:]):
        fanouts = np.diff(own[depth].starts)
        contexts, words = np.repeat(positions[-1], fanouts), level.words.astype(np.int64)
        positions.append(counted.find_extensions(depth, contexts, words))
        opens_line.append(np.repeat(opens_line[-1], fanouts))
    return positions, opens_line


def _drop(
    level: CountedLevel, gone: Positions, longer_gone: Positions, workspace: Workspace
) -> None:
    """Close the gaps that some entries of a level leave, and some of the next. Both are sorted."""
    columns = level.words, level.counts, level.adjusted, level.totals
    size, end = 0, level.starts[-1] - len(longer_gone)
    for part in workspace.slices(len(level.words)):
        is_kept = np.ones(part.stop - part.start, np.bool_)
        is_kept[gone[slice(*gone.searchsorted([part.start, part.stop]))] - part.start] = False
        starts = level.starts[part][is_kept]
        into, size = slice(size, size + len(starts)), size + len(starts)
        passed = np.diff(starts.searchsorted(longer_gone, "right"), prepend=0, append=len(starts))
        level.starts[into] = starts - np.repeat(np.arange(len(passed)), passed)
        for column in columns:
            column[into] = column[part][is_kept]
    level.words, level.counts, level.adjusted, level.totals = (one[:size] for one in columns)
    level.starts = level.starts[: size + 1]
    level.starts[-1] = end
