"""How long jobs tell their caller where they are."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Called with the name of a stage and the share of it that is done, from 0 to 1."""


def silent(stage: str, share: float) -> None:
    pass
