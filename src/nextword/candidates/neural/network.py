"""Running the converted model: tokens in, probabilities of the next token out."""

import math
import mmap
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from nextword.candidates.neural.architecture import read_architecture
from nextword.candidates.neural.store import GRAPH
from nextword.errors import NextwordError

_HIDDEN = np.float32(-1e30)


class OnnxNetwork:
    """The weights. They hold no state, so any number of caches can share them."""

    def __init__(self, folder: Path, threads: int) -> None:
        self.architecture = read_architecture(folder, str(folder))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 4  # Faults arrive as exceptions.
        # Workers would otherwise burn a core while they wait for the next keystroke.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        try:
            self.session = onnxruntime.InferenceSession(
                str(folder / GRAPH), options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # onnxruntime's errors have no narrower common base.
            raise NextwordError(
                f"Cannot load the neural model: {error}\nDelete {folder} to convert it afresh."
            ) from error


class KeyValueCache:
    """What attention remembers of the tokens fed so far: a slot per token, updated in place."""

    def __init__(self, network: OnnxNetwork, capacity: int, rows: int = 1) -> None:
        shape = network.architecture
        sizes = (2 * shape.layers, rows, shape.key_heads, capacity, shape.head_width)
        # NumPy would ask for huge pages, which make the unused slots take up memory too.
        memory = mmap.mmap(-1, 4 * math.prod(sizes), access=mmap.ACCESS_COPY)
        self.slots = np.frombuffer(memory, np.float32).reshape(sizes)
        self._session = network.session
        self._vocabulary_size = shape.vocabulary_size
        self._binding = network.session.io_binding()
        for number, array in enumerate(self.slots):
            self._binding.bind_cpu_input(f"past.{number}", array)
            self._bind_output(f"present.{number}", array)

    def feed(
        self, tokens: NDArray[np.int64], visible: NDArray[np.bool_], scored: Sequence[int] = (-1,)
    ) -> NDArray[np.float32]:
        """Put `tokens` [rows, new] in the last slots of `visible` [new, slots].

        Each token attends to the slots that its row of `visible` marks, itself among them, so the
        tokens may be separate branches, except from slot 0, where onnxruntime assumes a sequence.
        Returns the probabilities of what follows the `scored` ones, as [rows, scored, vocabulary].
        """
        rows, total = len(tokens), visible.shape[1]
        inputs = {
            "tokens": np.ascontiguousarray(tokens),
            "positions": np.tile(visible.sum(axis=1, dtype=np.int64) - 1, (rows, 1)),
            "bias": np.where(visible, np.float32(0), _HIDDEN)[None, None],
            "last_slots": np.full(rows, total - 1, np.int32),
            "total": np.array(total, np.int32),
            "scored": np.array(scored, np.int64),
        }
        for name, array in inputs.items():
            self._binding.bind_cpu_input(name, array)
        probabilities = np.empty((rows, len(scored), self._vocabulary_size), np.float32)
        self._bind_output("probabilities", probabilities)
        self._session.run_with_iobinding(self._binding)
        return probabilities

    def extend(self, tokens: NDArray[np.int64], start: int) -> NDArray[np.float32]:
        """Feed sequences that follow the first `start` slots; return [rows, vocabulary]."""
        new = tokens.shape[1]
        return self.feed(tokens, np.tri(new, start + new, start, dtype=np.bool_))[:, 0]

    def _bind_output(self, name: str, array: NDArray[np.float32]) -> None:
        self._binding.bind_output(name, "cpu", 0, np.float32, array.shape, array.ctypes.data)
