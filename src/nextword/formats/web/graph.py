"""The weights and tables that `graph.onnxtxt` computes with."""

from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import numpy_helper, parser

from nextword.candidates.deep.lstm import NORM_EPSILON, Lstm
from nextword.candidates.deep.scorer import rows_and_shares
from nextword.formats.web.phrases import phrase_tables
from nextword.formats.web.vocabulary import WebVocabulary
from nextword.prediction.predictor import Predictor
from nextword.text.strings import Ids

Tensors = dict[str, NDArray[Any]]

# A word that the text has used gains (1 + 1 / (TOKENS * its unigram probability)) ** POWER.
_USED_TOKENS, _USED_POWER = 300, 0.6
_GATE_ORDER = [0, 3, 1, 2]
"""PyTorch has the gates as input, forget, cell and output; ONNX has the output gate second."""


def build_graph(predictor: Predictor, lstm: Lstm, frequent: Ids, words: WebVocabulary) -> bytes:
    text = files(__package__).joinpath("graph.onnxtxt").read_text(encoding="utf-8")
    model = parser.parse_model(text.replace("UNITS", str(lstm.hidden_size)))
    allowed, ids = predictor.engine.ngrams.allowed, words.model_ids
    rows, log_shares = rows_and_shares(predictor.model.vocabulary, allowed, lstm, frequent)
    unigrams = np.diff(allowed.unigram_sums)[ids] + 1e-9
    gains = _USED_POWER * np.log1p(1 / (_USED_TOKENS * unigrams))
    tensors = _network(lstm) | phrase_tables(predictor.word_filter, words.tokens)
    tensors["word_rows"] = rows[ids]
    tensors["word_logs"] = log_shares[ids].astype(np.float16)
    tensors["used_word_logs"] = (log_shares[ids] + gains).astype(np.float16)
    model.graph.initializer.extend(
        numpy_helper.from_array(np.ascontiguousarray(array), name)
        for name, array in tensors.items()
    )
    return bytes(model.SerializeToString())


def _network(lstm: Lstm) -> Tensors:
    def by_gate(array: NDArray[Any]) -> NDArray[Any]:
        return array.reshape(4, lstm.hidden_size, -1)[_GATE_ORDER].reshape(1, len(array), -1)

    gate_biases = [by_gate(lstm.from_input.biases), by_gate(lstm.from_hidden.biases)]
    return {
        # Unsigned, since older x86 processors overflow in products of signed and unsigned bytes.
        "vector_codes": (lstm.vectors.codes.T.astype(np.int16) + 128).astype(np.uint8),
        "vector_scales": lstm.vectors.scales,
        "vector_biases": lstm.vectors.biases,
        "input_codes": by_gate(lstm.from_input.codes),
        "input_scales": by_gate(lstm.from_input.scales),
        "hidden_codes": by_gate(lstm.from_hidden.codes),
        "hidden_scales": by_gate(lstm.from_hidden.scales),
        "gate_biases": np.concatenate(gate_biases, axis=1)[:, :, 0],
        "projection_codes": lstm.projection.codes.T,
        "projection_scales": lstm.projection.scales,
        "skip": lstm.skip,
        "gain": lstm.gain,
        "epsilon": np.array([NORM_EPSILON], np.float32),
    }
