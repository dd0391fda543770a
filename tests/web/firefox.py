"""Stock Firefox, driven by WebDriver BiDi. Playwright needs a Firefox of its own making."""

import json
import re
import shutil
import subprocess
from contextlib import contextmanager

from web.serving import require, running
from websockets.sync.client import connect

FIREFOX = next(filter(None, map(shutil.which, ["firefox-esr", "firefox"])), None)
_KEYS = {
    "Backspace": "\ue003",
    "Tab": "\ue004",
    "\n": "\ue006",
    "Shift": "\ue008",
    "Control": "\ue009",
    "Alt": "\ue00a",
    "End": "\ue010",
    "ArrowLeft": "\ue012",
}


class FirefoxPage:
    """As much of Playwright's page and keyboard as the editing tests use."""

    def __init__(self, socket):
        self._socket, self.keyboard = socket, self
        self._send("session.new", capabilities={})
        self._tab = self._send("browsingContext.create", type="tab")["context"]

    def add_init_script(self, script):
        self._send("script.addPreloadScript", functionDeclaration=f"() => {{{script}}}")

    def goto(self, address):
        self._send("browsingContext.navigate", context=self._tab, url=address, wait="complete")

    def evaluate(self, expression):
        answer = self._send(
            "script.evaluate",
            expression=f"(async () => JSON.stringify(await ({expression}) ?? null))()",
            target={"context": self._tab},
            awaitPromise=True,
        )
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def type(self, text):
        self._strike([key] for key in text)

    def press(self, chord):
        self._strike([chord.split("+")])

    def _strike(self, chords):
        actions = [
            {"type": motion, "value": _KEYS.get(key, key)}
            for chord in chords
            for motion, keys in [("keyDown", chord), ("keyUp", chord[::-1])]
            for key in keys
        ]
        keyboard = {"type": "key", "id": "keyboard", "actions": actions}
        self._send("input.performActions", context=self._tab, actions=[keyboard])

    def _send(self, method, **parameters):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": parameters}))
        answer = json.loads(self._socket.recv(timeout=120))
        assert answer["type"] == "success", answer
        return answer["result"]


@contextmanager
def firefox_page(profile):
    require(FIREFOX, "Firefox")
    command = [FIREFOX, "--headless", "--profile", profile, "--remote-debugging-port", 0]
    with running(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        address = next(filter(None, (re.search(r"ws://\S+", line) for line in process.stderr)))
        with connect(f"{address[0]}/session", proxy=None) as socket:
            yield FirefoxPage(socket)
