"""Measure the app and the API against their targets. It needs Chromium and wrk.

    uv run python -m benchmarks.app [--model en.nextword] [--seconds 60]

wrk and the browser run beside the server, and so share its cores.
"""

import argparse
import json
import random
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import httpx
import psutil
from playwright.sync_api import Page

import nextword
from tests.web.serving import Server, chromium, serving

TEXT = (
    "Thanks for the quick reply. I was hoping that we could meet at the end of next week, if "
    "you have time. Let me know what works for you, and I will book a table somewhere near the "
    "station. It has been far too long since we had a chance to talk about the new project."
)
KEY_INTERVAL_MS = 80
CONNECTIONS = 32
STARTS = 5

# A message posted from an animation frame arrives once that frame has been painted.
_TIME_KEYS = """
window.delays = { letter: [], suggestions: [] };
let pressedAt = null;
function timePaint(times, since) {
  const channel = new MessageChannel();
  channel.port1.onmessage = () => times.push(performance.now() - since);
  requestAnimationFrame(() => channel.port2.postMessage(0));
}
addEventListener("keydown", (event) => timePaint(delays.letter, (pressedAt = event.timeStamp)));
new MutationObserver(() => {
  if (pressedAt) timePaint(delays.suggestions, pressedAt);
  pressedAt = null;
}).observe(document.getElementById("suggestions"), { attributeFilter: ["data-answers"] });
"""
# Each word taken, with the text before the cursor when its Tab was pressed.
_LOG_INSERTIONS = """async () => {
  const { box, editor } = await import("./static/editor.js");
  const mark = editor.mark.bind(editor), take = editor.take.bind(editor);
  window.insertions = [];
  editor.mark = (cursor) => Object.assign(mark(cursor), { text: box.value.slice(0, cursor) });
  editor.take = (place, edit) => {
    const { state } = editor;
    take(place, edit);
    if (editor.state !== state) insertions.push([place.text, edit.inserted.trim()]);
  };
}"""
_WRK_SCRIPT = """
local requests, at = {}, 0
function init(arguments)
  for body in io.lines(arguments[1]) do
    table.insert(requests, wrk.format("POST", nil, {["Content-Type"] = "application/json"}, body))
  end
end
function request()
  at = at % #requests + 1
  return requests[at]
end
"""


def report(measure: str, figure: str, target: str) -> None:
    print(f"{measure:34} {figure:52} target: {target}", flush=True)


def megabytes(server: Server) -> float:
    return psutil.Process(server.process.pid).memory_info().rss / 1e6


def seconds_to_first_answer(arguments: list[object]) -> float:
    with httpx.Client(trust_env=False) as client:
        began = time.perf_counter()
        with serving(*arguments, stderr=subprocess.DEVNULL) as server:
            client.post(f"{server.url}api/suggest", json={"text": "thanks f"}).raise_for_status()
            return time.perf_counter() - began


def key_delays(page: Page, text: str) -> dict[str, list[float]]:
    """Type a text, and return each key's milliseconds to its letter and to its suggestions."""
    page.evaluate(_TIME_KEYS)
    session = page.context.new_cdp_session(page)
    for letter in text:
        # Playwright's own keyboard presses no key for a letter that a US layout lacks.
        session.send("Input.dispatchKeyEvent", {"type": "keyDown", "key": letter, "text": letter})
        session.send("Input.dispatchKeyEvent", {"type": "keyUp", "key": letter})
        page.wait_for_timeout(KEY_INTERVAL_MS)
    return page.evaluate("delays")


def measure_keys(page: Page) -> None:
    measured = key_delays(page, TEXT)
    targets = {"suggestions": "median at most 20 ms", "letter": "none; the browser's own delay"}
    for painted, target in targets.items():
        delays = measured[painted]
        slow = statistics.quantiles(delays, n=20)[-1]
        figure = f"median {statistics.median(delays):.1f} ms, p95 {slow:.1f} ms, {len(delays)} keys"
        report(f"Key press to painted {painted}", figure, target)


def measure_staleness(page: Page, predictor: nextword.Predictor) -> None:
    """Press Tab hard on the heels of other keys, and hold each insertion against the library."""
    page.evaluate(_LOG_INSERTIONS)
    chance, words = random.Random(0), TEXT.split() * 4
    for word in words:
        page.keyboard.type(f" {word[: chance.randint(0, len(word))]}")
        page.keyboard.press("Tab")
    insertions = page.evaluate("insertions")
    stale = sum(
        word not in [suggestion.word for suggestion in predictor.suggest(text)]
        for text, word in insertions
    )
    figure = f"{stale} of {len(insertions)} insertions, from {len(words)} hurried Tabs"
    report("Stale suggestions inserted", figure, "none")


def measure_load(server: Server, seconds: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        script, bodies = Path(folder, "post.lua"), Path(folder, "bodies.jsonl")
        script.write_text(_WRK_SCRIPT)
        bodies.write_text("\n".join(json.dumps({"text": TEXT[:end]}) for end in range(len(TEXT))))
        options = ["-t1", f"-c{CONNECTIONS}", f"-d{seconds}s", "--latency", "-s", script]
        command = ["wrk", *options, f"{server.url}api/suggest", "--", bodies]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as load:
            sizes = []
            while load.poll() is None:
                time.sleep(seconds / 20)
                sizes.append(megabytes(server))
            output = load.communicate()[0]
    rate = float(re.search(r"Requests/sec:\s*(\S+)", output)[1])
    slow = re.search(r"99%\s*(\S+)", output)[1]
    faults = " ".join(re.findall(r"(?:Socket errors|Non-2xx or 3xx responses):(.*)", output))
    errors = sum(map(int, re.findall(r"\d+", faults)))
    figure = f"{rate:,.0f} requests a second, p99 {slow}, {errors} errors"
    report(f"API, {CONNECTIONS} connections, {seconds} s", figure, "at least 2,000, no error")
    report("Memory under that load", f"{sizes[1]:.1f} MB early, {sizes[-1]:.1f} MB last", "flat")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--model", type=Path, help="by default the starter model")
    parser.add_argument("--seconds", type=int, default=60, help="of load on the API")
    options = parser.parse_args()
    arguments = ["--model", options.model] if options.model else []

    # The first start may compile, and reads the files from disk.
    _, *starts = (seconds_to_first_answer(arguments) for _ in range(1 + STARTS))
    report("Start to first answer", f"median {statistics.median(starts):.2f} s", "at most 3 s")
    with serving(*arguments, stderr=subprocess.DEVNULL) as server:
        with chromium() as browser:
            page = browser.new_page()
            page.goto(server.url)
            page.wait_for_selector(".suggestion:visible")
            measure_keys(page)
            measure_staleness(page, nextword.load(options.model))
            report("Memory after typing", f"{megabytes(server):.0f} MB", "under 400 MB")
        measure_load(server, options.seconds)


if __name__ == "__main__":
    main()
