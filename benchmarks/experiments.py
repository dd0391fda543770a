"""Time `nextword compare` and `nextword tune`, on a small text and on the English corpus.

uv run python -m benchmarks.experiments CORPUS WORK
"""

import argparse
from pathlib import Path

from benchmarks.processes import NEXTWORD, run, unpacked

SMALL_WORDS = 170_000
TARGET_SECONDS = {"compare": (9.3, 300), "tune": (8.7, 300)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("work", type=Path)
    corpus, work = vars(parser.parse_args()).values()
    files, small, chart = unpacked(corpus, "en_US", work), work / "small.txt", work / "chart.png"
    words = files[0].read_text("utf-8").split(" ", SMALL_WORDS)[:-1]
    small.write_text(" ".join(words), "utf-8")
    for command, targets in TARGET_SECONDS.items():
        run(NEXTWORD, command, small, "-o", chart)  # It may have to compile.
        for name, inputs, target in zip(
            ("small", "corpus"), ([small], files), targets, strict=True
        ):
            seconds, megabytes = run(NEXTWORD, command, *inputs, "-o", chart)
            print(f"{command}, {name}: {seconds:.1f} s (target {target}), {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
