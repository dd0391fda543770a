"""Time every feature through every interface, on a tiny and a large input in each language.

    uv run python -m benchmarks.interfaces CORPUS WORK [--languages en_US ...] [--skip tune ...]

It prints a Markdown table, and needs Chromium.
"""

import argparse
import shutil
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import httpx
from playwright.sync_api import Browser

import nextword
from benchmarks.app import key_delays
from benchmarks.processes import NEXTWORD, run, unpacked
from nextword.web.limits import MAX_TEXT_CHARACTERS
from tests.web.serving import chromium, serving

LOCALES = ("en_US", "de_DE", "fi_FI", "ru_RU")
TINY_LINES = 50
EXCERPT_CHARACTERS = 1_000_000
CALLS = 200
KEYS = 40
KEYSTROKE_FEATURES = ("predict", "phrases", "letters", "correct")

Row = tuple[str, str, Callable[[], float]]
"""A feature, an interface, and what measures its seconds."""


class Case(NamedTuple):
    folder: Path
    text: Path
    test: Path
    excerpt: Path
    """The start of the text, for learning and for the commands that train many models."""
    before: str
    """What stands in the text box already."""
    typed: str
    generated_words: int

    @property
    def model(self) -> Path:
        return self.folder / "model.nextword"

    @property
    def cursors(self) -> list[str]:
        return [self.before + self.typed[:end] for end in range(CALLS)]

    @property
    def choices(self) -> list[str]:
        return self.typed.split()[:4]


def make_case(corpus: Path, work: Path, locale: str, is_large: bool) -> Case:
    folder = work / "interfaces"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    source = max(unpacked(corpus, locale, work), key=lambda path: path.stat().st_size)
    count = None if is_large else TINY_LINES
    dev = max(corpus.glob(f"dev/{locale}.*.txt"))
    text, test = ("\n".join(x.read_text("utf-8").split("\n")[:count]) for x in (source, dev))
    files = [folder / f"{name}.txt" for name in ("text", "test", "excerpt")]
    for file, contents in zip(files, (text, test, text[:EXCERPT_CHARACTERS]), strict=True):
        file.write_text(contents, "utf-8")
    before = text[: MAX_TEXT_CHARACTERS - CALLS - 1].replace("\n", " ") + " " if is_large else ""
    return Case(folder, *files, before, test.replace("\n", " "), 100_000 if is_large else 100)


def seconds_of(function: Callable[..., object], *arguments: object, **options: object) -> float:
    began = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - began


def per_call(function: Callable[[str], object], texts: list[str]) -> float:
    return statistics.median(seconds_of(function, text) for text in texts)


def generate(predictor: nextword.Predictor, words: int) -> None:
    lines = nextword.generate(predictor)
    while words > 0:
        words -= next(lines).count(" ") + 1


def library(case: Case) -> Iterator[Row]:
    def job(feature: str, *call: object, **options: object) -> Row:
        return feature, "library", partial(seconds_of, *call, **options)

    def keystroke(feature: str, function: Callable[[str], object]) -> Row:
        return feature, "library", partial(per_call, function, case.cursors)

    folder, arpa, other = case.folder, case.folder / "model.arpa", case.folder / "other.nextword"
    yield job("train", nextword.train, case.text, case.model)
    yield job("train --base", nextword.train, case.test, other, base=case.model)
    yield job("train --queries", nextword.train, case.text, other, queries=True)
    yield job("count", nextword.count, case.text, folder / "text.counts")
    yield job("explore", nextword.explore, case.text, folder / "report.html")
    yield job("compare", nextword.compare, case.excerpt, folder / "compare.png")
    yield job("tune", nextword.tune, case.excerpt, folder / "tune.png")
    yield job("load", nextword.load, case.model)
    predictor = nextword.load(case.model)
    yield job("evaluate", nextword.evaluate, predictor, case.test)
    yield job("generate", generate, predictor, case.generated_words)
    yield job("export", nextword.export_arpa, predictor.model, arpa)
    yield job("export, aosp", nextword.export_word_list, predictor, folder / "model.combined")
    yield job(
        "export, keyman", nextword.export_word_list, predictor, folder / "model.tsv", "keyman"
    )
    yield job("import", nextword.import_arpa, arpa, other)
    yield keystroke("suggest", predictor.suggest)
    yield keystroke("suggest, after", partial(predictor.suggest, after=f" {case.typed}"))
    for feature in KEYSTROKE_FEATURES:
        yield keystroke(feature, getattr(predictor, feature))
    yield keystroke("rank", partial(predictor.rank, choices=case.choices))
    with predictor.session(folder / "library.db") as session:
        yield job("learn", session.learn, case.excerpt.read_text("utf-8"))
        yield keystroke("suggest, personal", session.suggest)


def command_line(case: Case) -> Iterator[Row]:
    folder, text, last = case.folder, case.text, case.cursors[-1][-1000:]
    model, personal = ("--model", case.model), ("--personal", case.folder / "command.db")
    other = folder / "other.nextword"
    commands = {
        "train": ("train", text, "-o", case.model),
        "train --base": ("train", case.test, "--base", case.model, "-o", other),
        "train --queries": ("train", text, "--queries", "-o", other),
        "count": ("count", text, "-o", folder / "text.counts"),
        "clean": ("clean", text, "-o", folder / "clean.txt"),
        "explore": ("explore", text, "-o", folder / "report.html"),
        "compare": ("compare", case.excerpt, "-o", folder / "compare.png"),
        "tune": ("tune", case.excerpt, "-o", folder / "tune.png"),
        "info": ("info", *model),
        "evaluate": ("evaluate", case.test, *model),
        "generate": ("generate", "--words", case.generated_words, *model),
        "export": ("export", *model, "-o", folder / "model.arpa"),
        "export, aosp": ("export", *model, "-o", folder / "model.combined"),
        "export, keyman": ("export", *model, "-o", folder / "model.tsv"),
        "import": ("import", folder / "model.arpa", "-o", other),
        "suggest": ("suggest", *model, "--", last),
        "predict": ("predict", *model, "--", last),
        "rank": ("predict", *model, f"--choices={','.join(case.choices)}", "--", last),
        "learn": ("words", "learn", case.excerpt, *model, *personal),
        "suggest, personal": ("suggest", *model, *personal, "--", last),
        "bundle": ("app", *model, "--bundle", folder / "site"),
    }
    for feature, words in commands.items():
        yield feature, "command", lambda words=words: run(NEXTWORD, *words).seconds


def server(case: Case, browser: Browser) -> Iterator[Row]:
    app = serving("--model", case.model, stderr=subprocess.DEVNULL)
    with app as served, httpx.Client(base_url=served.url, trust_env=False) as client:

        def post(feature: str, text: str) -> None:
            choices = {"choices": case.choices} if feature == "rank" else {}
            client.post(f"api/{feature}", json={"text": text} | choices).raise_for_status()

        def typing() -> float:
            with browser.new_page() as page:
                page.goto(served.url)
                page.wait_for_selector(".suggestion:visible")
                page.fill("#text", case.before)
                return statistics.median(key_delays(page, case.typed[:KEYS])["suggestions"]) / 1e3

        for feature in ("suggest", *KEYSTROKE_FEATURES, "rank"):
            yield feature, "API", partial(per_call, partial(post, feature), case.cursors)
        yield "suggest", "app", typing


def measure(case: Case, browser: Browser, skip: list[str]) -> dict[tuple[str, str], float]:
    seconds = {}
    for rows in (library(case), command_line(case), server(case, browser)):
        for feature, interface, timer in rows:
            if feature not in skip:
                seconds[feature, interface] = taken = timer()
                print(f"  {feature}, {interface}: {written(taken)}", file=sys.stderr)
    return seconds


def written(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 0.1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    value = seconds * scale
    return f"{value:.{0 if value >= 10 else 1}f} {unit}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--languages", nargs="+", default=LOCALES)
    parser.add_argument("--skip", nargs="+", default=[], choices=["compare", "tune", "explore"])
    arguments = parser.parse_args()
    case_of = partial(make_case, arguments.corpus, arguments.work)

    cells = defaultdict(list)
    with chromium() as browser:
        # No cell pays for compiling or for the library's imports.
        measure(case_of(LOCALES[-1], is_large=True), browser, arguments.skip)
        for locale in arguments.languages:
            tiny, large = (
                measure(case_of(locale, is_large), browser, arguments.skip)
                for is_large in (False, True)
            )
            for row in tiny:
                cells[row].append(f"{written(tiny[row])}; {written(large[row])}")

    features = [feature for feature, _ in cells]
    print("| Feature | Through |", " | ".join(arguments.languages), "|")
    print("|---" * (2 + len(arguments.languages)) + "|")
    for row in sorted(cells, key=lambda row: features.index(row[0])):
        print("|", " | ".join([*row, *cells[row]]), "|")


if __name__ == "__main__":
    main()
