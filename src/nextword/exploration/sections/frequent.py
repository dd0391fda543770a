"""The most frequent words, stems and n-grams."""

import numpy as np

from nextword.exploration.dispersion import Dispersion, Phrase
from nextword.exploration.frequencies import Counts, Figures, share, spaced_ranks, top
from nextword.exploration.lexicon import CorpusLexicon
from nextword.exploration.ngrams import ORDER
from nextword.exploration.study import Study, View

_TOP_WORDS = 60
_TOP_NGRAMS = 20
_FORMS_OF_A_STEM = 3


def frequent_words(study: Study) -> list[Figures]:
    lexicon = study.lexicon
    has_list = lexicon.has_stop_words

    def describe(counts: Counts) -> Figures:
        content = counts * lexicon.is_content
        stop_share = share(counts.sum() - content.sum(), counts.sum())
        return {
            "top_words": _ranking(lexicon, counts),
            "top_content_words": _ranking(lexicon, content) if has_list else None,
            "top_stems": _top_stems(lexicon, content),
            "stop_word_share": stop_share if has_list else None,
        }

    return [describe(lexicon.counts[view.row]) for view in study.views]


def frequent_ngrams(study: Study) -> list[Figures]:
    def most_frequent(view: View, order: int) -> dict[Phrase, int]:
        listed = study.ngrams.listed(order)
        words, counts = listed.take(top(listed.counts[view.row], _TOP_NGRAMS))
        return dict(zip(map(tuple, words.T.tolist()), counts[view.row].tolist(), strict=True))

    dispersion = Dispersion(study, [p for view in study.views for p in most_frequent(view, ORDER)])

    def entry(phrase: Phrase, count: int, view: View) -> Figures:
        held = (
            {"widespread": dispersion.of(phrase, view).is_widespread}
            if len(phrase) == ORDER
            else {}
        )
        return {"text": study.lexicon.show(*phrase), "count": count, **held}

    def describe(view: View, order: int) -> Figures:
        spectrum = study.spectrum(view, order)
        ranks = spaced_ranks(spectrum.distinct)
        return {
            "order": order,
            "total": spectrum.total,
            "distinct": spectrum.distinct,
            "seen_once": spectrum.seen_once,
            "in_every_source": study.ngrams.levels[order].shared,
            "top": [entry(*item, view) for item in most_frequent(view, order).items()],
            "rank_frequency": {
                "ranks": ranks.tolist(),
                "counts": spectrum.count_at(ranks).tolist(),
            },
        }

    orders = study.ngrams.levels
    return [{"ngrams": [describe(view, order) for order in orders]} for view in study.views]


def _ranking(lexicon: CorpusLexicon, counts: Counts) -> list[Figures]:
    return [{"text": lexicon.show(i), "count": int(counts[i])} for i in top(counts, _TOP_WORDS)]


def _top_stems(lexicon: CorpusLexicon, counts: Counts) -> list[Figures] | None:
    if lexicon.stems is None:
        return None
    stems, stem_of_word = lexicon.stems
    totals = np.bincount(stem_of_word, counts)

    def describe(stem: int) -> Figures:
        members = np.flatnonzero(stem_of_word == stem)
        forms = members[top(counts[members], _FORMS_OF_A_STEM)].tolist()
        return {
            "text": lexicon.masked_like(stems[stem], *forms),
            "count": int(totals[stem]),
            "forms": [lexicon.show(form) for form in forms],
        }

    return [describe(stem) for stem in top(totals, _TOP_NGRAMS)]
