import asyncio
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

from nextword.editing.answering import QuickThenSlow


def test_every_question_gets_a_quick_answer_and_only_the_last_a_slow_one():
    quick = SimpleNamespace(name="quick")
    slow = SimpleNamespace(name="slow", is_slow=True, without_neural=lambda: quick)

    async def type_three_keys(thread):
        answering, refined = QuickThenSlow(thread), asyncio.Queue()
        answers = [
            answering.ask(slow, lambda asked, key=key: (asked.name, key), refined.put)
            for key in "abc"
        ]
        return [*answers, await refined.get()]

    # In a thread of its own, because Playwright may hold this one's event loop.
    with ThreadPoolExecutor(1) as thread, ThreadPoolExecutor(1) as loop:
        answers = loop.submit(asyncio.run, type_three_keys(thread)).result()
    assert answers == [("quick", "a"), ("quick", "b"), ("quick", "c"), ("slow", "c")]
