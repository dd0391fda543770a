"""The web export beside Python: size, accuracy in Node, and speed in Chromium."""

import argparse
import functools
import json
import shutil
import statistics
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import sync_playwright

import nextword
from nextword.evaluation.report import score_typing

# It answers each line of JSON, a text, with a line of suggestions. `start` is in code points.
_ANSWERER = """
    const predictor = await (await import("./nextword.js")).load();
    for await (const line of (await import("node:readline")).createInterface(process.stdin)) {
      const text = JSON.parse(line);
      const found = await predictor.suggest(text, 3);
      const rows = found.map((s) => [s.word, s.probability, [...text.slice(0, s.start)].length]);
      console.log(JSON.stringify(rows));
    }"""
_TIMER = """async (lines) => {
    const began = performance.now();
    const predictor = await (await import("./nextword.js")).load();
    await predictor.suggest("");
    const [first, keys] = [performance.now() - began, []];
    for (const line of lines) {
      for (let end = 1; end <= line.length; end += 1) {
        const before = performance.now();
        await predictor.suggest(line.slice(0, end));
        keys.push(performance.now() - before);
      }
    }
    return [first, keys];
}"""


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def serve_folder(folder: Path) -> Iterator[str]:
    handler = functools.partial(_QuietHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def print_accuracy(predictor: nextword.Predictor, site: Path, files: list[list[str]]) -> None:
    command = ["node", "--input-type=module", "--eval", _ANSWERER]
    with subprocess.Popen(command, cwd=site, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as node:

        def in_node(text: str, _: int) -> list[nextword.Suggestion]:
            node.stdin.write(json.dumps(text).encode() + b"\n")
            node.stdin.flush()
            return [nextword.Suggestion(*row) for row in json.loads(node.stdout.readline())]

        for name, suggest in (("Python", predictor.suggest), ("Node", in_node)):
            scores = [score_typing(suggest, name, [lines]).figures() for lines in files]
            top3, saved = (statistics.fmean(s[key] for s in scores) for key in ("top3", "saved"))
            print(f"{name}: top-3 {top3:.1f}, keystrokes saved {saved:.1f}")


def print_speed(site: Path, lines: list[str]) -> None:
    with serve_folder(site) as address, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(address + "package.json")
        first, keys = page.evaluate(_TIMER, lines)
    median, slow = (statistics.quantiles(keys, n=100)[place] for place in (49, 98))
    print(f"Chromium: first suggestion after {first:.0f} ms; a key {median:.1f} ms, p99 {slow:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--model", help="a deep model; by default the starter")
    parser.add_argument("--lines", type=int, default=150, help="of each English file in dev")
    args = parser.parse_args()

    predictor = nextword.load(args.model)
    site = nextword.export_web(predictor, args.work / "web")
    size = sum(path.stat().st_size for path in [*site.glob("*.*"), *site.glob("editing/*")])
    print(f"The folder without the runtime: {size / 1e6:.1f} MB")
    subprocess.run(["npm", "install", "--silent"], cwd=site, check=True)
    paths = sorted(args.corpus.glob("dev/en_US.*"))
    files = [path.read_text("utf-8").split("\n")[: args.lines] for path in paths]
    print_speed(site, [line for lines in files for line in lines[:10]])
    print_accuracy(predictor, site, files)


if __name__ == "__main__":
    main()
