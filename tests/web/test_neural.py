"""The app's side of neural mode, with a stand-in that answers when the test lets it."""

import socket
import threading

import pytest
import uvicorn
from playwright.sync_api import expect

from nextword import Predictor
from nextword.candidates.source import Rescorer
from nextword.web import Site, create_app


class Reversing(Rescorer):
    def __init__(self, below, engine):
        super().__init__(below)
        self.is_slow, self.may_answer = True, threading.Event()
        self.may_answer.set()

    def best(self, cursor, count):
        self.may_answer.wait()
        return self.below.best(cursor, count)[::-1]


@pytest.fixture
def predictor(english, monkeypatch):
    monkeypatch.setattr("nextword.prediction.stack.open_neural_mixture", Reversing)
    return Predictor(english.model, neural=True, typos=False)


@pytest.fixture
def slow(predictor):
    source = predictor.source
    while not isinstance(source, Reversing):
        source = source.below
    return source


@pytest.fixture
def app(predictor, slow, visit):
    site = Site({"en": predictor})
    server = uvicorn.Server(uvicorn.Config(create_app(site), log_level="warning"))
    slow.may_answer.clear()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield visit(f"http://127.0.0.1:{listener.getsockname()[1]}/")
        finally:
            slow.may_answer.set()
            server.should_exit = True
            thread.join()


def test_typing_never_waits_and_a_click_takes_what_was_pressed(app, slow):
    app.type("the ca")
    assert app.words == ["cat", "car", "cake"]
    app.slots.first.hover()
    app.page.mouse.down()
    slow.may_answer.set()
    expect(app.slots).to_have_text(["cake", "car", "cat"])
    app.page.mouse.up()
    assert app.text == "the cat "


def test_tab_takes_the_new_word_once_it_could_be_read(app, slow):
    app.page.evaluate("window.now = 0; performance.now = () => now; 0")
    for reading_time, word in [(0, "cat"), (1000, "cake")]:
        slow.may_answer.clear()
        app.click("Clear")
        app.type("the ca")
        app.page.evaluate("now += 1000")
        slow.may_answer.set()
        expect(app.slots.first).to_have_text("cake")
        app.page.evaluate(f"now += {reading_time}")
        app.press("Tab")
        assert app.text == f"the {word} "


def test_a_block_holds_for_the_neural_words(app, slow):
    app.type("the ca")
    app.click("Never suggest cake")
    first = app.words[0]
    slow.may_answer.set()
    expect(app.slots.last).to_have_text(first)
    assert "cake" not in app.words
