"""Damage, duplicates, boilerplate and profanity."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from nextword.bits import Cells
from nextword.exploration.dispersion import WIDESPREAD_LINES, Dispersion, Phrase
from nextword.exploration.frequencies import Figures, share, top
from nextword.exploration.ngrams import ORDER, TOP_OF_EACH_PART
from nextword.exploration.study import Study, View
from nextword.text.tokenizer import UNKNOWN

STOCK_PHRASE_WORDS = 8

_EXAMPLES = 6
_DIGESTS_AT_ONCE = 1 << 22
_MOST_CHAINS = 100
_LEAST_CONTENT_WORDS = 4
# Neighbouring 5-grams belong to one phrase if their counts are this close.
_SIMILAR = 0.7


def quality(study: Study) -> list[Figures]:
    lexicon = study.lexicon
    chains = {view.row: _chains(study, view) for view in study.views}
    dispersion = Dispersion(study, [phrase for own in chains.values() for phrase in own])

    def describe(view: View) -> Figures:
        sources = [source for part in view.parts for source in study.parts[part].sources]
        if view is study.views[-1]:  # A row that was skipped belongs to no group.
            sources += study.corpus.tables
        repairs = sum((source.repairs for source in sources), Counter[str]())
        counts = lexicon.counts[view.row]
        profane = counts * lexicon.is_offensive
        return {
            "repairs": dict(repairs.most_common()),
            "unreadable_or_dropped_words": int(lexicon.token_counts[view.row, UNKNOWN]),
            "duplicates": _duplicates(study, view),
            "stock_phrases": _stock_phrases(study, view, chains[view.row], dispersion),
            "profanity": {
                "words": int(profane.sum()),
                "share": share(profane.sum(), counts.sum()),
                "examples": [
                    {"text": lexicon.show(word), "count": int(profane[word])}
                    for word in top(profane, _EXAMPLES)
                ],
            },
        }

    return [describe(view) for view in study.views]


def _duplicates(study: Study, view: View) -> Figures:
    lines = view.lines
    filled = lines.count - lines.empty
    texts = {line.digest: line.text for line in lines.sample} | lines.repeated
    known = np.array(sorted(texts), np.uint64)
    copies, distinct = np.zeros(len(known), np.int64), 0
    for digests in _in_ranges(lines.digests, filled):
        distinct += len(digests) - int(np.sum(digests[1:] == digests[:-1]))
        copies += digests.searchsorted(known, "right") - digests.searchsorted(known)
    return {
        "lines": int(filled - distinct),
        "share": share(filled - distinct, filled),
        "examples": [
            {"text": study.lexicon.excerpt(texts[int(known[line])]), "count": int(copies[line])}
            for line in top(copies - 1, _EXAMPLES)
        ],
    }


def _in_ranges(blocks: list[Cells], total: int) -> Iterator[Cells]:
    """Merge sorted digests a range of values at a time, so that no copy of them all is made."""
    ranges = -(-total // _DIGESTS_AT_ONCE)
    bounds = np.array([(step << 64) // ranges for step in range(ranges)], np.uint64)
    cuts = [pairwise([*block.searchsorted(bounds), len(block)]) for block in blocks]
    for spans in zip(*cuts, strict=True):
        pieces = [block[start:stop] for block, (start, stop) in zip(blocks, spans, strict=True)]
        yield np.sort(np.concatenate(pieces))


def _stock_phrases(
    study: Study, view: View, chains: dict[Phrase, bool], dispersion: Dispersion
) -> list[Figures]:
    """Keep the chains that different lines hold. Copies of one line are listed as duplicates."""
    lexicon = study.lexicon
    phrases: list[Figures] = [
        {"text": lexicon.excerpt(lexicon.show(*words) + " …" * loops), "count": held.lines}
        for words, loops in chains.items()
        if (held := dispersion.of(words, view)).is_widespread
    ]
    return sorted(phrases, key=lambda phrase: -phrase["count"])[:_EXAMPLES]


def _chains(study: Study, view: View) -> dict[Phrase, bool]:
    """Chain frequent 5-grams that overlap and have about the same count, and tell which loop.

    Idioms branch out after a few words, so a long chain is a template, a signature or spam.
    """
    listed = study.ngrams.listed(ORDER)
    counts = listed.counts[view.row]
    best = top(counts * (counts >= WIDESPREAD_LINES), TOP_OF_EACH_PART)
    unused = dict(zip(map(tuple, listed.words.T[best].tolist()), counts[best], strict=True))
    after = {ngram[:-1]: ngram for ngram in reversed(unused)}
    before = {ngram[1:]: ngram for ngram in reversed(unused)}

    chains: dict[Phrase, bool] = {}
    while unused and len(chains) < _MOST_CHAINS:
        seed = next(iter(unused))
        words, most = [*seed], unused.pop(seed)
        while unused.get(link := after.get(tuple(words[1 - ORDER :]), ()), 0) >= _SIMILAR * most:
            words.append(link[-1])
            del unused[link]
        # A phrase that leads back into itself, as in `buy now buy now`, has no end to reach.
        loops = bool(link) and list(link) == words[:ORDER]
        while unused.get(link := before.get(tuple(words[: ORDER - 1]), ()), 0) >= _SIMILAR * most:
            words.insert(0, link[0])
            del unused[link]
        has_content = study.lexicon.is_content[words].sum() >= _LEAST_CONTENT_WORDS
        if loops or (len(words) >= STOCK_PHRASE_WORDS and has_content):
            chains[tuple(words)] = loops
    return chains
