"""A model for a search box: n-grams, and beside them the log's whole queries."""

from collections import Counter
from dataclasses import replace
from itertools import accumulate, pairwise

import numpy as np

from nextword.counting.ingest import TokenizedText
from nextword.counting.shards import IS_ATTACHED
from nextword.counting.vocabulary import CorpusVocabulary
from nextword.execution.workspace import Workspace
from nextword.model.model import ModelContents
from nextword.model.queries import pack_queries
from nextword.text.tokenizer import END, MARKERS
from nextword.training.counted import count_text
from nextword.training.estimation import estimate
from nextword.training.options import Options
from nextword.training.vocabulary import choose_vocabulary

MAX_QUERY_TOKENS = 32
_SHARE_OF_FILE = 0.35
_BYTES_PER_LINE = 150


def build_query_model(text: TokenizedText, options: Options, workspace: Workspace) -> ModelContents:
    """It has no ranker, which learns from unseen lines and so would distrust popular queries."""
    vocabulary, thresholds = (
        choose_vocabulary(text, options, workspace),
        options.thresholds(text.words),
    )
    searched = _count_lines(text, vocabulary, workspace)
    queries = _written(searched, vocabulary, more_than=thresholds[-1])
    if options.max_bytes:
        sizes = accumulate(len(query.encode()) + 5 for query, _ in queries.most_common())
        fitting = sum(size <= _SHARE_OF_FILE * options.max_bytes for size in sizes)
        queries = Counter(dict(queries.most_common(fitting)))
    facts = {"kept": len(queries), "left_out": len(searched) - len(queries)}
    whole = ModelContents({"queries": facts}, pack_queries(queries))
    del searched, queries
    counted = count_text(text, vocabulary, thresholds, workspace)
    return estimate(counted, replace(options, reserved_bytes=whole.size)) | whole


def _count_lines(
    text: TokenizedText, vocabulary: CorpusVocabulary, workspace: Workspace
) -> Counter[bytes]:
    """Count each line by its word ids, which are flagged where no space comes before them."""
    searched: Counter[bytes] = Counter()
    for shard, renumbering in zip(text.shards, vocabulary.renumberings, strict=True):
        tokens = shard.tokens[:]
        words = renumbering.apply(tokens)
        ends = np.flatnonzero(words == END)
        workspace.require(len(ends) * _BYTES_PER_LINE, "Counting the distinct queries")
        counts = [1] * len(ends) if shard.weights is None else shard.weights[:][ends].tolist()
        words |= tokens & np.uint32(IS_ATTACHED)
        for (previous, end), count in zip(pairwise([-1, *ends.tolist()]), counts, strict=True):
            searched[words[previous + 1 : end].tobytes()] += count
    return searched


def _written(
    searched: Counter[bytes], vocabulary: CorpusVocabulary, more_than: int
) -> Counter[str]:
    """Spell out the queries that are frequent enough, and of which every word is kept."""
    spellings = vocabulary.spellings.tolist()
    queries: Counter[str] = Counter()
    for line, count in searched.items():
        if count <= more_than:
            continue
        tokens = [divmod(token, IS_ATTACHED) for token in np.frombuffer(line, np.uint32).tolist()]
        if len(tokens) <= MAX_QUERY_TOKENS and all(word >= len(MARKERS) for _, word in tokens):
            pieces = (("" if attached else " ") + spellings[word] for attached, word in tokens)
            queries["".join(pieces).lstrip()] += count
    return queries
