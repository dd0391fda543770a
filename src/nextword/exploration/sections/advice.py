"""How large a model of this corpus would be, and the command that trains it."""

import numpy as np

from nextword.commands import train_command
from nextword.corpus import Cleaning, Inputs, Reading
from nextword.exploration.frequencies import Figures
from nextword.exploration.ngrams import ORDER
from nextword.exploration.study import Study
from nextword.model.packing import level_cells
from nextword.model.vocabulary import pack_vocabulary
from nextword.training.options import Options

COMFORTABLE_MB = 100

# From the lightest to the heaviest.
_PRUNINGS = ("0", "0,0,1", "0,1", "0,2", "0,4")


def advice(study: Study, inputs: Inputs, reading: Reading, cleaning: Cleaning) -> Figures:
    vocabulary, ngrams = study.lexicon.vocabulary, study.ngrams
    exceptions = np.concatenate(ngrams.case_exceptions)
    arrays = pack_vocabulary(vocabulary.words, vocabulary.spellings, exceptions)
    vocabulary_bytes = sum(array.nbytes for array in arrays.values())

    def model(order: int, prune: str) -> Figures:
        options = Options(order=order, prune=prune)
        places = range(order - 1), options.thresholds(0)[1:]
        counts = [vocabulary.words.size, *ngrams.kept[places].tolist()]
        contexts = [*ngrams.contexts[places].tolist(), 0]
        levels = (level_cells(counts, n, contexts[n], options.bits) for n in range(order))
        size = vocabulary_bytes + 8 * sum(sum(cells.values()) for cells in levels)
        return {"order": order, "prune": prune, "ngrams": sum(counts), "megabytes": size / 1e6}

    models = [model(order, prune) for prune in _PRUNINGS for order in range(1, ORDER + 1)]
    usual = Options(order=ORDER).thresholds(study.views[-1].lines.words)
    candidates = [
        candidate
        for candidate in models
        if candidate["order"] == ORDER
        and Options(order=ORDER, prune=candidate["prune"]).thresholds(0) >= usual
    ]
    best = next((c for c in candidates if c["megabytes"] <= COMFORTABLE_MB), candidates[-1])
    chosen = {"order": ORDER, "prune": best["prune"]} | reading.chosen() | cleaning.chosen()
    is_from_python = study.corpus.sources[0].is_from_python
    if is_from_python or not (reading.first_lines or reading.sample_lines):
        chosen.pop("by", None)  # A model is the same, however its text is grouped.
    if is_from_python:
        chosen.pop("column", None)
    command = train_command(inputs, study.corpus, chosen)
    return {"models": models, "recommended": best, "command": command}
