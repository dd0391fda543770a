"""Time the corpus report, time its counting beside scikit-learn, and check its counts.

uv run python -m benchmarks.explore CORPUS [WORK]
"""

import argparse
import itertools
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.processes import NEXTWORD, median_run, run, unpacked

ORDERS = range(1, 6)
# scikit-learn holds every n-gram as a Python string, so the whole corpus would not fit in memory.
COMPARED_BYTES = 10_000_000


def head(source: Path, size: int, target: Path) -> Path:
    with source.open("rb") as file:
        target.write_bytes(file.read(size).rpartition(b"\n")[0] + b"\n")
    return target


def time_reports(files: list[Path], small: Path, work: Path, repeats: int) -> None:
    command = (NEXTWORD, "explore", "-o", work / "report.html")
    run(*command, small)  # Compiles the kernels, if this is the first run on this machine.
    for inputs, target in [([small], "6 s"), (files, "25 s and 2,000 MB")]:
        seconds, megabytes = median_run(repeats, *command, *inputs)
        size = sum(path.stat().st_size for path in inputs) / 1e6
        print(
            f"Report on {size:.0f} MB: {seconds:.1f} s, {megabytes:,.0f} MB peak; target {target}"
        )


def time_counting(path: Path, warm_up: Path) -> None:
    """Both sides read a file and count its 1- to 5-grams. Ours also measures its lines."""
    from sklearn.feature_extraction.text import CountVectorizer

    from nextword.corpus import open_corpus
    from nextword.execution.workspace import Workspace
    from nextword.exploration.options import ReportOptions
    from nextword.exploration.study import study_corpus

    def ours(path: Path) -> int:
        with Workspace() as workspace:
            study = study_corpus(open_corpus(path), ReportOptions(), frozenset(), 0, workspace)
        return study.views[-1].lines.words

    def theirs(path: Path) -> None:
        vectorizer = CountVectorizer(ngram_range=(1, ORDERS[-1]), token_pattern=r"[\w'’]+")
        with path.open(encoding="utf-8") as lines:
            vectorizer.fit_transform(lines).sum(axis=0)

    ours(warm_up)
    clocks = [(time.perf_counter(), time.process_time())]
    words = ours(path)
    clocks.append((time.perf_counter(), time.process_time()))
    theirs(path)
    clocks.append((time.perf_counter(), time.process_time()))
    print(f"Counting the 1- to 5-grams of {words:,} words; target 10x")
    for name, (began, middle, end) in zip(
        ("Elapsed", "CPU"), zip(*clocks, strict=True), strict=True
    ):
        own, peer = middle - began, end - middle
        print(f"  {name}: nextword {own:.2f} s, scikit-learn {peer:.1f} s, {peer / own:.1f}x")


def check_counts(path: Path) -> bool:
    import nextword
    from nextword.corpus import open_corpus
    from nextword.corpus.lines import lines_of
    from nextword.text.characters import fold

    sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
    from reference import word_ngrams

    tables = nextword.explore(path, table_rows=path.stat().st_size).tables
    lines = list(lines_of(itertools.chain(*(s.blocks() for s in open_corpus(path).sources))))
    counted = [dict(zip(map(fold, t["text"]), t["count"], strict=True)) for t in tables.values()]
    expected = [word_ngrams(lines, order) for order in ORDERS]
    # The report hides words that look like secrets.
    hidden = expected[0].keys() ^ counted[0].keys()
    print(f"{len(hidden):,} of {len(expected[0]):,} words are on one side only, and left out")
    counted, expected = (
        [{text: n for text, n in one.items() if hidden.isdisjoint(text.split())} for one in side]
        for side in (counted, expected)
    )
    equal = counted == expected and len(hidden) < len(expected[0]) / 1000
    verdict = "equal" if equal else "DIFFER FROM"
    print(f"The counts of {sum(map(len, counted)):,} n-grams {verdict} those of a Counter")
    return equal


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("work", type=Path, nargs="?", help="keeps the unpacked text")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        files = unpacked(arguments.corpus, "en_US", arguments.work or work)
        small = head(files[0], 1_000_000, work / "small.txt")
        time_reports(files, small, work, arguments.repeats)
        time_counting(head(files[0], COMPARED_BYTES, work / "compared.txt"), small)
        sys.exit(0 if check_counts(small) else 1)


if __name__ == "__main__":
    main()
