"""Measure spelling help on real misspellings, beside Aspell and symspellpy.

    uv run --group peers python -m benchmarks.typos CORPUS en.nextword [de.nextword ...]

CORPUS is a folder with dev/en_US.*.txt, and files named likewise for the other models' languages.
Aspell is Debian's `aspell` with `aspell-en`. The right words are those of `wamerican` that
`spelling.fit` holds out.
"""

import argparse
import random
import re
import statistics
import subprocess
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from importlib.resources import files
from pathlib import Path

import numpy as np
from symspellpy import SymSpell, Verbosity

import nextword
from nextword.cli.console import print_table
from nextword.evaluation.report import score_lines
from spelling.pairs import Pair, codespell_pairs, nlpaug_pairs, read_pairs

WORD = re.compile(r"(?<![\w'’@#])[A-Za-z]+(?:['’][a-z]+)?(?![\w'’])")

Speller = Callable[[list[str]], list[list[str]]]
"""Gives the best three words for each text."""


def aspell(words: list[str]) -> list[list[str]]:
    """A word that Aspell accepts is its own only suggestion."""
    asked = "".join(f"^{word}\n" for word in words)
    command = ["aspell", "--lang=en_US", "pipe"]
    answer = subprocess.run(command, input=asked, text=True, capture_output=True, check=True)
    replies = answer.stdout.partition("\n")[2].split("\n\n")[:-1]
    return [
        [word] if reply[0] in "*+" else reply.partition(": ")[2].split(", ")[:3]
        for word, reply in zip(words, replies, strict=True)
    ]


def symspell() -> Speller:
    peer = SymSpell(max_dictionary_edit_distance=2)
    peer.load_dictionary(str(files("symspellpy") / "frequency_dictionary_en_82_765.txt"), 0, 1)
    return lambda words: [[x.term for x in peer.lookup(word, Verbosity.ALL)[:3]] for word in words]


def speller_of(predictor: nextword.Predictor) -> Speller:
    return lambda texts: [[found.word for found in predictor.suggest(text)] for text in texts]


def held_out(pairs: list[Pair], words: set[str], most: int) -> list[Pair]:
    """Sample the held-out pairs whose right word is among `words`, and whose slip is not."""
    fair = [x for x in pairs if x.is_held_out and x.meant in words and x.typed not in words]
    return random.Random(0).sample(fair, min(most, len(fair)))


def accuracy(speller: Speller, pairs: Sequence[Pair]) -> str:
    answers = speller([pair.typed for pair in pairs])
    hits = [
        [pair.meant in map(str.lower, words[:count]) for count in (1, 3)]
        for pair, words in zip(pairs, answers, strict=True)
    ]
    return "{:.1f}; {:.1f}".format(*100 * np.mean(hits, axis=0))


def in_sentences(pairs: list[Pair], lines: list[str]) -> list[Pair]:
    """Put each slip in the place of one occurrence of its word, and keep the line up to there."""
    places: defaultdict[str, list[re.Match[str]]] = defaultdict(list)
    for line in lines:
        for word in WORD.finditer(line):
            places[word[0].lower()].append(word)
    chance, texts = random.Random(0), []
    for typed, meant in pairs:
        if places[meant]:
            place = chance.choice(places[meant])
            slip = typed.capitalize() if place[0][0].isupper() else typed
            texts.append(Pair(place.string[: place.start()] + slip, meant))
    return texts


def with_context(predictor: nextword.Predictor, slips: list[Pair], news: list[str]) -> list[str]:
    predictor.suggest("warmm upp thsi")
    seconds = []
    for text, _ in slips:
        began = time.thread_time()
        predictor.suggest(text)
        seconds.append(time.thread_time() - began)
    answers = [(predictor.correct(text), meant) for text, meant in slips]
    is_right = [found.word.lower() == meant for found, meant in answers if found]
    right_words = [line[: word.end()] for line in news for word in WORD.finditer(line)]
    return [
        accuracy(speller_of(predictor), slips),
        f"{100 * sum(is_right) / len(slips):.1f}; {100 * is_right.count(False) / len(slips):.1f}",
        f"{100 * statistics.fmean(bool(predictor.correct(text)) for text in right_words):.3f}",
        "{:.2f}; {:.2f}".format(*1e3 * np.percentile(seconds, [50, 99])),
    ]


def on_clean_text(model: Path, texts: list[list[str]], typos: bool) -> str:
    predictor = nextword.load(model, typos=typos)
    predictor.suggest("warmm upp thsi")
    figures = [score_lines(predictor, "clean text", [lines]).figures() for lines in texts]
    top3, saved, median = (
        statistics.fmean(one[name] for one in figures) for name in ("top3", "saved", "p50_us")
    )
    return f"{top3:.2f}; {saved:.2f}; {median:.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", type=Path)
    parser.add_argument("models", type=Path, nargs="+", help="the English one first")
    parser.add_argument("--lines", type=int, default=1000, help="of clean text, from each file")
    parser.add_argument("--pairs", type=int, default=3000, help="at most, from each list")
    parser.add_argument("--list", type=Path, action="append", default=[], help="of wrong->right")
    parser.add_argument("--words", type=Path, default="/usr/share/dict/american-english")
    arguments = parser.parse_args()

    def dev_texts(pattern: str) -> list[list[str]]:
        paths = sorted(arguments.corpus.glob(f"dev/{pattern}.txt"))
        if not paths:
            parser.error(f"{arguments.corpus} has no dev/{pattern}.txt")
        return [path.read_text("utf-8").split("\n") for path in paths]

    words = set(arguments.words.read_text("utf-8").lower().split())
    lists = {"codespell": codespell_pairs(), "nlpaug": nlpaug_pairs()}
    lists |= {path.stem: read_pairs(path) for path in arguments.list}
    lists = {name: held_out(pairs, words, arguments.pairs) for name, pairs in lists.items()}
    starter, news = nextword.load(), dev_texts("en_US.news")[0][: arguments.lines]
    spellers = (speller_of(starter), aspell, symspell())
    rows = [
        (f"{name}, {len(pairs):,} pairs", *(accuracy(speller, pairs) for speller in spellers))
        for name, pairs in lists.items()
    ]
    print_table([("No context: first; among three", "Starter", "Aspell", "symspellpy"), *rows])

    slips = in_sentences(lists["codespell"], [x for text in dev_texts("en_US.*") for x in text])
    measures = [
        "suggest: first; among three",
        "correct: mended; made another word",
        "correct: right words of news changed",
        "suggest: median; 99th percentile, CPU ms",
    ]
    columns = [with_context(x, slips, news) for x in (starter, nextword.load(arguments.models[0]))]
    heading = (f"{len(slips):,} of codespell's in sentences", "Starter", arguments.models[0].name)
    print_table([heading, *zip(measures, *columns, strict=True)])

    rows = [("Clean text: top-3; saved; median µs", "typos=False", "Default")]
    for model in arguments.models:
        language = nextword.load(model).model.language
        texts = [text[: arguments.lines] for text in dev_texts(f"{language}_*")]
        rows.append((model.name, *(on_clean_text(model, texts, on) for on in (False, True))))
    print_table(rows)


if __name__ == "__main__":
    main()
