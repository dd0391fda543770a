"""Mean reciprocal rank of whole-query completion, beside most-popular completion.

    python benchmarks/queries.py

The log is generated: a shop's searches, made of Zipf-distributed parts. Each later search is cut
at a random letter, and scores 1/rank if it is among ten completions.
"""

import argparse
import random
import statistics
import time
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator
from heapq import nlargest
from itertools import accumulate, islice

import nextword

SHOWN = 10
_SYLLABLES = [first + vowel for first in "bdfgklmnprstvz" for vowel in "aeiou"]
_COLOURS = ["black", "white", "blue", "red", "green", "grey", "pink", "silver"]
_OPENINGS = ["cheap", "best", "used", "new", "small", "large", "kids", "wireless", "mens", "womens"]
_ENDINGS = [
    "sale",
    "review",
    "near me",
    "case",
    "spare parts",
    "manual",
    "price",
    "size 9",
    "2 pack",
]

Complete = Callable[[str], list[str]]


def searches(seed: int) -> Iterator[str]:
    draw = random.Random(seed)

    def names(count: int) -> list[str]:
        return ["".join(draw.choices(_SYLLABLES, k=draw.randint(2, 4))) for _ in range(count)]

    def zipf(items: list[str]) -> Callable[[], str]:
        weights = list(accumulate(1 / rank for rank in range(1, len(items) + 1)))
        return lambda: draw.choices(items, cum_weights=weights)[0]

    brand, kind = zipf(names(300)), zipf(names(800))
    models = ["", "", " {}", " {} pro", " x{}"]
    products = [
        draw.choice([f"{brand()} {kind()}", brand(), kind()])
        + draw.choice(models).format(draw.randint(2, 99))
        for _ in range(20_000)
    ]
    parts = (0.15, zipf(_OPENINGS)), (0.15, zipf(_COLOURS)), (1, zipf(products))
    parts_and_ending = (*parts, (0.3, zipf(_ENDINGS)))
    while True:
        yield " ".join(part() for chance, part in parts_and_ending if draw.random() < chance)


def most_popular(counts: Counter[str]) -> Complete:
    queries = sorted(counts)

    def complete(prefix: str) -> list[str]:
        first, stop = bisect_left(queries, prefix), bisect_left(queries, prefix + "\uffff")
        return nlargest(SHOWN, queries[first:stop], key=counts.__getitem__)

    return complete


def with_model(counts: Counter[str], prune: int | None) -> Complete:
    predictor = nextword.train(counts, queries=True, prune=prune, lang="en")
    return lambda prefix: [
        prefix[: one.start] + one.word for one in predictor.phrases(prefix, SHOWN)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--searches", type=int, default=200_000)
    parser.add_argument("--tests", type=int, default=4000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    log, draw = searches(arguments.seed), random.Random(arguments.seed)
    counts = Counter(islice(log, arguments.searches))
    tests = [(one[: draw.randint(1, len(one) - 1)], one) for one in islice(log, arguments.tests)]
    unseen = sum(query not in counts for _, query in tests) / len(tests)
    print(f"{len(counts):,} distinct queries; {unseen:.1%} of the tests are unseen")
    print("| Completion | All | Seen | Unseen | Median CPU time |\n|---|---|---|---|---|")
    for name, complete in {
        "Most popular": most_popular(counts),
        "`--queries`": with_model(counts, None),
        "`--queries --prune 0`": with_model(counts, 0),
    }.items():
        ranks: dict[bool, list[float]] = {True: [], False: []}
        seconds = []
        for prefix, query in tests:
            began = time.thread_time()
            found = complete(prefix)
            seconds.append(time.thread_time() - began)
            ranks[query in counts].append(1 / (found.index(query) + 1) if query in found else 0)
        groups = ranks[True] + ranks[False], ranks[True], ranks[False]
        means = " | ".join(f"{statistics.fmean(group):.3f}" for group in groups)
        print(f"| {name} | {means} | {1000 * statistics.median(seconds):.2f} ms |")


if __name__ == "__main__":
    main()
