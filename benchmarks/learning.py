"""Measure what learning 20,000 words of an author saves on other text of theirs.

    uv run python -m benchmarks.learning GUTENBERG [MODEL]

GUTENBERG is the folder corpora/gutenberg of nltk_data. Without MODEL, the starter model is used.
The mixing is fitted on Chesterton and others, so he is not among the authors here.
"""

import argparse
import statistics
import tempfile
from pathlib import Path

import nextword
from benchmarks.small_corpora import paragraphs, take
from nextword.cli.console import print_table
from nextword.evaluation.typist import Typist

LEARNED_WORDS = 20_000
# What is learned, and what is typed: the rest of the same book, or another book.
READINGS = [
    ("austen-emma", "austen-emma"),
    ("austen-emma", "austen-persuasion"),
    ("melville-moby_dick", "melville-moby_dick"),
    ("edgeworth-parents", "edgeworth-parents"),
    ("whitman-leaves", "whitman-leaves"),
]


def measure(
    predictor: nextword.Predictor, learned: Path, typed: Path, words: int
) -> tuple[float, float, float, float]:
    """Return the keystrokes saved without and with learning, and the median µs of each."""
    lines = paragraphs(learned.read_text("latin-1"))
    lesson = take(lines, LEARNED_WORDS)
    take(lines, LEARNED_WORDS)  # The next pages would flatter it: they are on the same subject.
    test = take(lines if typed == learned else paragraphs(typed.read_text("latin-1")), words)
    with tempfile.TemporaryDirectory() as folder, predictor.session(Path(folder, "me.db")) as own:
        own.learn("\n".join(lesson))
        own.suggest("warmm upp thsi")
        typists = Typist(predictor.suggest), Typist(own.suggest)
        # In turns, so that the machine's moods fall on both alike.
        saved = [[typist.type_line(line).saved for typist in typists] for line in test]
    plain, personal = (100 * sum(side) / sum(map(len, test)) for side in zip(*saved, strict=True))
    plain_time, personal_time = (1e6 * statistics.median(typist.seconds) for typist in typists)
    return plain, personal, plain_time, personal_time


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("gutenberg", type=Path)
    parser.add_argument("model", type=Path, nargs="?")
    parser.add_argument("--words", type=int, default=10_000, help="to type from each book")
    arguments = parser.parse_args()
    predictor = nextword.load(arguments.model)
    results = {}
    for names in READINGS:
        learned, typed = (arguments.gutenberg / f"{name}.txt" for name in names)
        results[", then ".join(dict.fromkeys(names))] = measure(
            predictor, learned, typed, arguments.words
        )
    results["Mean"] = tuple(map(statistics.fmean, zip(*results.values(), strict=True)))
    rows = [("", "saved, %", "learned", "gain (at least 3)", "µs", "learned", "ratio (at most 2)")]
    for name, (plain, personal, quick, slow) in results.items():
        figures = plain, personal, personal - plain, quick, slow, slow / quick
        rows.append((name, *(f"{figure:.2f}" for figure in figures)))
    print_table(rows)


if __name__ == "__main__":
    main()
