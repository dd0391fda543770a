"""The trigrams that follow chosen words, as trees."""

import numpy as np

from nextword.exploration.frequencies import Figures, top
from nextword.exploration.study import Study

_FANOUTS = (6, 3)


def branches(study: Study) -> list[Figures]:
    lexicon = study.lexicon

    def grow(path: list[int], count: int, row: int) -> Figures:
        text = lexicon.show(*path).rpartition(" ")[2]
        node: Figures = {"text": text, "count": int(count), "next": []}
        if len(path) <= len(_FANOUTS):
            longer = study.ngrams.listed(len(path) + 1)
            counts = longer.counts[row] * (longer.words[:-1] == np.c_[path]).all(axis=0)
            for best in top(counts, _FANOUTS[len(path) - 1]):
                node["next"].append(grow([*path, longer.words[-1, best]], counts[best], row))
        return node

    def tree(word: str, row: int) -> Figures:
        if word not in lexicon.ids:
            return {"text": word, "count": 0, "next": []}
        return grow([lexicon.ids[word]], lexicon.counts[row, lexicon.ids[word]], row)

    words = study.branch_words
    return [{"branches": [tree(word, view.row) for word in words]} for view in study.views]
