"""Lines in other languages, and words in other scripts."""

import functools
import unicodedata
from collections import defaultdict

import numpy as np

from nextword.exploration.frequencies import Counts, Figures, share, top
from nextword.exploration.lexicon import CorpusLexicon
from nextword.exploration.sections.sampled import Judged, judge_samples, sample_size
from nextword.exploration.study import Study, View
from nextword.text.language import foreign_language

_EXAMPLE_LINES = 2
_EXAMPLE_WORDS = 5


def foreign_lines(study: Study) -> list[Figures]:
    """If the language of the corpus is unknown, every line whose language is clear is counted."""
    language = study.corpus.language

    def describe(view: View, sample: list[Judged[str]]) -> Figures:
        lines = sum(judged.weight for judged in sample)
        words = sum(judged.weight * judged.line.words for judged in sample)

        def shares(some: list[Judged[str]]) -> Figures:
            return {
                "lines_found": len(some),
                "share_of_lines": share(sum(judged.weight for judged in some), lines),
                "share_of_words": share(sum(j.weight * j.line.words for j in some), words),
            }

        foreign = [judged for judged in sample if judged.verdict]
        by_language = defaultdict(list)
        for judged in foreign:
            by_language[judged.verdict].append(judged)
        languages = [
            {"language": code, **shares(some), "examples": _examples(study.lexicon, some)}
            for code, some in sorted(by_language.items())
        ]
        languages.sort(key=lambda entry: -entry["share_of_lines"])
        return {**sample_size(view, sample), **shares(foreign), "languages": languages}

    samples = judge_samples(study, lambda line: foreign_language(line, language))
    return [{"foreign": describe(*pair)} for pair in zip(study.views, samples, strict=True)]


def _examples(lexicon: CorpusLexicon, lines: list[Judged[str]]) -> list[str]:
    # The longer a line, the surer its language.
    longest = sorted(lines, key=lambda judged: -judged.line.words)[:_EXAMPLE_LINES]
    return [lexicon.excerpt(judged.line.text) for judged in longest]


def scripts(study: Study) -> list[Figures]:
    lexicon = study.lexicon
    numbers: dict[str, int] = {}
    script_of_word = np.array([numbers.setdefault(_script(w), len(numbers)) for w in lexicon.words])
    names = list(numbers)

    def describe(counts: Counts) -> list[Figures]:
        totals = np.bincount(script_of_word, counts)
        return [
            {
                "script": names[script],
                "words": int(totals[script]),
                "share": share(totals[script], totals.sum()),
                "examples": [
                    lexicon.show(word)
                    for word in top(counts * (script_of_word == script), _EXAMPLE_WORDS)
                ],
            }
            for script in top(totals, len(names))
        ]

    return [{"scripts": describe(lexicon.counts[view.row])} for view in study.views]


def _script(word: str) -> str:
    return "Latin" if word.isascii() else next(filter(None, map(_script_of_letter, word)), "Latin")


@functools.cache
def _script_of_letter(character: str) -> str:
    """Read the script off the character's name, once styles such as full width are undone."""
    letter = unicodedata.normalize("NFKC", character)[0]
    if not letter.isalpha() or unicodedata.category(letter) == "Lm":
        return ""
    name = unicodedata.name(letter, "other").split()[0]
    return name if name == "CJK" else name.title()
