"""What one server offers its visitors."""

import asyncio
import re
import secrets
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from nextword.errors import NextwordError
from nextword.file_kinds import Kind
from nextword.outputs import describe
from nextword.prediction.predictor import Predictor

Result = TypeVar("Result")

_ORIGIN = re.compile(r"([a-z][a-z\d+.-]*://(?:[a-z\d._-]+|\[[\da-f:]+\]))(:\d{1,5})?/?")
_DEFAULT_PORTS = {("http", ":80"), ("https", ":443")}


@dataclass(frozen=True, eq=False)
class Site:
    models: Mapping[str, Predictor]
    """By the name that visitors see. The first is the default."""
    report: Path | None = None
    feedback: Path | None = None
    personal: Path | None = None
    origins: Sequence[str] = ()
    """The sites whose pages may call the API, such as `https://example.org`."""
    key: str = field(default_factory=lambda: secrets.token_urlsafe(16), repr=False)
    """Only a visitor who brings it gets the personal words."""
    neural_thread: ThreadPoolExecutor = field(
        default_factory=lambda: ThreadPoolExecutor(1, "neural"), repr=False, init=False
    )
    """Neural answers take too long for the event loop, and two at once would only share cores."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "origins", tuple(map(_checked_origin, self.origins)))
        if not self.models:
            raise NextwordError("The app needs a model, such as {'starter': nextword.load()}.")
        if self.report and not self.report.is_file():
            raise NextwordError(
                f"There is no report at {self.report}. Make one with `nextword explore`."
            )
        # Every visitor gets this file, so a corpus must not pass for it.
        if self.report and (found := describe(self.report)) is not Kind.REPORT:
            raise NextwordError(
                f"{self.report} is {found}, not {Kind.REPORT}. Make one with `nextword explore`."
            )

    def predictor(self, name: str | None = None) -> Predictor:
        if name is None:
            return next(iter(self.models.values()))
        if name not in self.models:
            raise NextwordError(f"model must be one of: {', '.join(self.models)}.")
        return self.models[name]

    async def ask(self, name: str | None, question: Callable[[Predictor], Result]) -> Result:
        predictor = self.predictor(name)
        if not predictor.is_slow:  # Handing so short a job to a thread would cost more than it.
            return question(predictor)
        return await asyncio.wrap_future(self.neural_thread.submit(question, predictor))


def name_models(paths: Sequence[Path]) -> dict[str, Path]:
    """Name each model after its file, numbering those that share a name."""
    named: dict[str, Path] = {}
    for path in paths:
        name, number = path.stem, 1
        while name in named:
            number += 1
            name = f"{path.stem}-{number}"
        named[name] = path
    return named


def _checked_origin(origin: str) -> str:
    """Return an origin as browsers send it: in small letters, without a default port or a slash."""
    match = _ORIGIN.fullmatch(origin.strip().lower())
    if not match:
        raise NextwordError(
            f"--allow-origin takes one site's scheme and host, such as https://example.org, "
            f"not {origin!r}."
        )
    site, port = match.groups("")
    return site if (site.partition(":")[0], port) in _DEFAULT_PORTS else site + port
