"""Answering every key at once, and again when a slow source such as a neural model is done."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import Executor
from typing import TypeVar

from nextword.prediction.suggester import Suggester

Answer = TypeVar("Answer")


class QuickThenSlow:
    """The questions of one typist, of which only the latest is worth a slow answer."""

    def __init__(self, slow_thread: Executor) -> None:
        self._slow_thread = slow_thread
        self._refining: asyncio.Task[None] | None = None

    def ask(
        self,
        suggester: Suggester,
        question: Callable[[Suggester], Answer],
        on_refined: Callable[[Answer], Awaitable[None]],
    ) -> Answer:
        """Return the quick answer. With a slow source, `on_refined` gets its answer later."""

        async def refine() -> None:
            answering = self._slow_thread.submit(question, suggester)
            await on_refined(await asyncio.wrap_future(answering))

        self.cancel()
        quick = question(suggester.without_neural())
        if suggester.is_slow:
            self._refining = asyncio.create_task(refine())
        return quick

    def cancel(self) -> None:
        """Give up the slow answer. This also takes its question out of the thread's queue."""
        if self._refining:
            self._refining.cancel()
