"""Fit the error model on real misspellings, and write it into the package.

    uv run --group peers python -m spelling.fit

Each run of aligned letters that holds an edit is one sighting of a rule (Brill and Moore, 2000):

    P(typed piece | meant piece) = sightings / (occurrences of the meant piece + SMOOTHING)
"""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from string import ascii_lowercase

from nextword.candidates.typos.confusions import Rule, rule_families
from nextword.candidates.typos.error_model import FITTED, LONGEST_PIECE
from nextword.text.lexicon import lexicon
from spelling.alignment import Step, align
from spelling.pairs import Pair, codespell_pairs, nlpaug_pairs

SMOOTHING = 100.0
SOUND_SMOOTHING = 10.0
"""Two spellings of one sound are known to be confused, so a few sightings are believed."""
LEAST_WORDS = 7
"""Any other rule must be seen in so many words, so that none records a single entry of a list."""
LEAST_GAIN = 1.2
"""A rule must be so many times as likely as any that it only adds unchanged letters to."""
MOST_EDITS = 4


class Counts:
    """A word's n misspellings weigh sqrt(n) in all, so that no much-misspelled word dominates."""

    def __init__(self, pairs: list[Pair]) -> None:
        self.pieces: defaultdict[str, float] = defaultdict(float)
        self.rules: defaultdict[Rule, float] = defaultdict(float)
        self.words: defaultdict[Rule, set[str]] = defaultdict(set)
        self.edits: defaultdict[str, float] = defaultdict(float)
        sizes = Counter(pair.meant for pair in pairs)
        for typed, meant in pairs:
            steps = align(meant, typed)
            # Beyond this, the writer probably meant another word than the list says.
            if sum(a != b for a, b in steps) <= min(MOST_EDITS, (len(meant) + 1) // 2):
                self._add(meant, steps, 1 / math.sqrt(sizes[meant]))

    def _add(self, meant: str, steps: list[Step], weight: float) -> None:
        marked = f"^{meant}$"
        for start in range(len(marked)):
            for stop in range(start + 1, min(start + LONGEST_PIECE, len(marked)) + 1):
                self.pieces[marked[start:stop]] += weight
        for rule in _rules_in([("^", "^"), *steps, ("$", "$")]):
            self.rules[rule] += weight
            self.words[rule].add(meant)
        for place, (a, b) in enumerate(steps):
            if a != b:
                self.edits[_kind(a, b, steps[place - 1][0] if place else "")] += weight
                self.edits["first_letter"] += weight * (place == 0)


def _rules_in(steps: list[Step]) -> Iterator[Rule]:
    for start in range(len(steps)):
        meant = typed = ""
        for a, b in steps[start:]:
            meant, typed = meant + a, typed + b
            if max(len(meant), len(typed)) > LONGEST_PIECE:
                break
            if meant != typed and meant.strip("^") and typed.strip("^"):
                yield meant, typed


def _kind(meant: str, typed: str, previous: str) -> str:
    if not meant:
        return "doubling" if typed == previous else "insertion"
    if not typed:
        return "undoubling" if meant == previous else "deletion"
    return "transposition" if len(meant) == 2 else "substitution"


def fit_rates(counts: Counts) -> dict[str, float]:
    """Return sightings / opportunities for each kind of edit and each family of rules."""
    letters = sum(counts.pieces[letter] for letter in ascii_lowercase)
    edits, alphabet = counts.edits, len(ascii_lowercase)
    first_share = edits["first_letter"] / (sum(edits.values()) - edits["first_letter"])
    rates = {
        "insertion": edits["insertion"] / letters / alphabet,
        "deletion": edits["deletion"] / letters,
        "substitution": edits["substitution"] / letters / (alphabet - 1),
        "transposition": edits["transposition"] / letters,
        "doubling": edits["doubling"] / letters,
        "undoubling": edits["undoubling"] / sum(counts.pieces[2 * x] for x in ascii_lowercase),
        "first_letter": first_share / (counts.pieces["^"] / letters),
    }
    for name, family in rule_families("en").items():
        if opportunities := sum(counts.pieces[meant] for meant, _ in family):
            rates[name] = sum(counts.rules.get(rule, 0.0) for rule in family) / opportunities
    return {name: float(f"{rate:.3g}") for name, rate in rates.items()}


def fit_rules(counts: Counts) -> dict[Rule, float]:
    """Return the rules that say more than shorter ones do, with their probabilities."""
    kept: dict[Rule, float] = {}
    sounds = rule_families("en")["sound"]
    for rule in sorted(counts.rules, key=lambda rule: (len(rule[0]), rule)):
        if rule in sounds or len(counts.words[rule]) >= LEAST_WORDS:
            smoothing = SOUND_SMOOTHING if rule in sounds else SMOOTHING
            probability = counts.rules[rule] / (counts.pieces[rule[0]] + smoothing)
            if probability >= LEAST_GAIN * max(kept.get(x, 0.0) for x in _cores(*rule)):
                kept[rule] = probability
    return kept


def _cores(meant: str, typed: str) -> Iterator[Rule]:
    """Yield a rule, and what is left of it without unchanged letters at either end."""
    yield meant, typed
    if meant and meant[0] == typed[:1] and meant[0] != "^":
        yield from _cores(meant[1:], typed[1:])
    if meant and meant[-1] == typed[-1:]:
        yield from _cores(meant[:-1], typed[:-1])


def training_pairs() -> list[Pair]:
    """Leave out the held-out words, and the pairs whose slip is a word itself: `had` for `has`."""
    english = lexicon("en")
    pairs = sorted({*codespell_pairs(), *nlpaug_pairs()})
    return [pair for pair in pairs if not pair.is_held_out and pair.typed not in english]


def write(rates: dict[str, float], rules: Iterable[tuple[Rule, float]]) -> None:
    (FITTED / "rates.json").write_text(json.dumps(rates, indent=2) + "\n", "utf-8")
    rows = (f"{meant}\t{typed}\t{p:.2g}\n" for (meant, typed), p in sorted(rules))
    heading = "# Meant, typed, P(typed | meant). Written by `python -m spelling.fit`.\n"
    (FITTED / "rules.en.tsv").write_text(heading + "".join(rows), "utf-8")


def main() -> None:
    pairs = training_pairs()
    counts = Counts(pairs)
    rules = fit_rules(counts)
    write(fit_rates(counts), rules.items())
    print(f"Fitted {len(rules):,} rules on {len(pairs):,} pairs, into {FITTED}")


if __name__ == "__main__":
    main()
