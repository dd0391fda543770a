"""The base's ranker, under the new word ids: to keep as it is, or to go on training."""

from dataclasses import dataclass

import numpy as np

from nextword.candidates.deep.lstm import Lstm
from nextword.candidates.deep.storage import has_deep_model, open_lstm, pack_lstm
from nextword.candidates.ranker.network import Network
from nextword.candidates.ranker.source import has_ranker
from nextword.candidates.ranker.vectors import assign_rows
from nextword.model.model import Model, ModelContents
from nextword.model.tables import Floats
from nextword.model.vocabulary import Vocabulary
from nextword.prediction.predictor import Predictor
from nextword.text.strings import Ids, Positions

_MAX_ROWS = 2**16


@dataclass(frozen=True, eq=False)
class BaseRanker:
    """It has either word vectors or a deep model."""

    network: Network
    frequent: Ids
    """The words with rows of their own."""
    vectors: tuple[np.ndarray, Floats] | None = None
    """Their codes and scales."""
    lstm: Lstm | None = None

    @staticmethod
    def open(model: Model, new_ids: Ids) -> "BaseRanker | None":
        if not has_ranker(model):
            return None
        Predictor(model, typos=False)  # It refuses a ranker whose arrays do not fit together.
        file = model.file
        with file.reading():
            if has_deep_model(file):
                lstm, frequent = open_lstm(file)
                return BaseRanker(Network.open(file), new_ids[frequent], lstm=lstm)
            frequent = new_ids[file.array("ranker.frequent", np.uint32)]
            vectors = file.array("ranker.codes", np.int8), file.array("ranker.scales", np.float32)
            return BaseRanker(Network.open(file), frequent, vectors)

    @property
    def contents(self) -> ModelContents:
        arrays = pack_lstm(self.lstm, self.frequent) if self.lstm else {}
        if self.vectors:
            names = "ranker.frequent", "ranker.codes", "ranker.scales"
            arrays = dict(zip(names, (self.frequent, *self.vectors), strict=True))
        return ModelContents({"ranker_from_base": True}, arrays | self.network.arrays)

    @property
    def row_count(self) -> int:
        return len(self.lstm.vectors.codes if self.lstm else self.vectors[0])  # type: ignore[index]

    def with_rows_for(self, words: Ids, vocabulary: Vocabulary) -> tuple[Ids, Positions]:
        """Return the frequent words with `words` among them, and the old row of each new row.

        A word that had no row of its own starts from the one that it shared.
        """
        rows = assign_rows(vocabulary.words, vocabulary.shapes, self.frequent, self.row_count)
        frequent = np.union1d(self.frequent, words[: _MAX_ROWS - self.row_count])
        return frequent, np.append(rows[frequent], np.arange(len(self.frequent), self.row_count))
