"""Halving the first wait after an install: a second process compiles the starter model's ranker.

Those kernels take as long as all the others, and are needed last. They come back through the cache.
"""

import atexit
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core import event

from nextword.candidates.cursor import Cursor
from nextword.candidates.deep.scorer import DeepScorer, deep_shortlist
from nextword.candidates.deep.storage import open_lstm
from nextword.candidates.ranker.features import FeatureInputs
from nextword.candidates.ranker.network import Network
from nextword.candidates.ranker.source import reorder
from nextword.kernel_cache import expect_from
from nextword.model.mass import AllowedWords
from nextword.model.model import Model
from nextword.text.tokenizer import START

_LEAST_FREE_BYTES = 1_500_000_000


@contextmanager
def compiling_ranker_meanwhile(path: Path) -> Iterator[None]:
    """Start the second process if anything has to be compiled within this block."""

    class Starter(event.Listener):
        is_done = False

        def on_start(self, compiling: Any) -> None:
            if not self.is_done:
                self.is_done = True
                if compiling.data["dispatcher"].stats.cache_path and _has_room_for_a_process():
                    _start(path)

        def on_end(self, _: object) -> None:
            pass

    with event.install_listener("numba:compile", Starter()):
        yield


def _has_room_for_a_process() -> bool:
    from nextword.execution.memory import available_bytes

    # In a frozen or embedding program, the executable is that program.
    is_python = Path(sys.executable or "").name.lower().startswith("python")
    cores: int = numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]
    return is_python and cores > 1 and available_bytes() > _LEAST_FREE_BYTES


def _start(path: Path) -> None:
    command = [sys.executable, "-P", "-m", __name__, str(path)]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, map(str, sys.path)))}
    quiet = subprocess.DEVNULL
    # Whatever goes wrong there, this process compiles what it still lacks.
    with suppress(OSError):
        process = subprocess.Popen(
            command, stdin=quiet, stdout=quiet, stderr=quiet, env=environment
        )
        atexit.register(process.wait)
        atexit.register(process.kill)
        expect_from(process, deep_shortlist, reorder)


def _compile_ranker(model: Model) -> None:
    """Rank an empty range of words. Only the types of these values matter."""
    size, (lstm, frequent) = len(model.vocabulary), open_lstm(model.file)
    allowed = AllowedWords(np.ones(size, np.bool_), np.zeros(size + 1), np.zeros(1))
    scorer = DeepScorer(FeatureInputs.of(model, allowed), model.vocabulary, lstm, frequent)
    cursor = Cursor("", "", np.array([START], np.uint32), 0, 0)
    reorder(Network.open(model.file), *scorer.shortlist_at(lstm.first_state(), cursor, 1), 1)


if __name__ == "__main__":
    _compile_ranker(Model.open(sys.argv[1]))
    os._exit(0)  # The first process is waiting, and Python takes long to put Numba away.
