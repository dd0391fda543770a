"""Saving a run now and then, so that the same command goes on where an interrupted one stopped."""

import hashlib
import pickle
import time
from contextlib import suppress
from typing import Any

import torch

from nextword.errors import NextwordError
from nextword.files import cache_folder, replacing

SECONDS_BETWEEN = 60.0
_SECONDS_KEPT = 14 * 24 * 3600


class Checkpoint:
    """Its name is a digest of all that decides the run, so no other run can take it up."""

    def __init__(self, *ingredients: bytes | memoryview) -> None:
        digest = hashlib.blake2b(digest_size=16)
        for ingredient in ingredients:
            digest.update(ingredient)
        self.path = cache_folder() / "checkpoints" / f"{digest.hexdigest()}.pt"
        self._saved_at = time.monotonic()

    def load(self) -> dict[str, Any] | None:
        try:
            return torch.load(self.path, map_location="cpu", weights_only=True)
        except (OSError, RuntimeError, EOFError, pickle.UnpicklingError):
            return None  # There is none, or it is damaged.

    @property
    def is_due(self) -> bool:
        return time.monotonic() - self._saved_at >= SECONDS_BETWEEN

    def save(self, state: dict[str, Any]) -> None:
        # A full or read-only cache must not end an hour's run that may never be interrupted.
        with suppress(OSError, RuntimeError, NextwordError):
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with replacing(self.path) as file:
                torch.save(state, file)
        self._saved_at = time.monotonic()

    def remove(self) -> None:
        """Remove it, and those of runs that were given up long ago."""
        with suppress(OSError):
            for path in self.path.parent.glob("*.pt"):
                if path == self.path or time.time() - path.stat().st_mtime > _SECONDS_KEPT:
                    path.unlink()
