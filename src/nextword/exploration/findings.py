"""The opening of the report: what the figures say, in plain words.

A finding appears only if the figures bear it out, so a small corpus gets few.
"""

import textwrap
from collections.abc import Callable, Iterable

from nextword.exploration.frequencies import Figures, share
from nextword.exploration.wording import counted, file_size, language_name, listing, number, percent

Finding = tuple[str, str] | None

_SMALL_CORPUS_WORDS = 100_000
_ENOUGH_WORDS = 200
_ENOUGH_LINES = 100


def findings(figures: Figures) -> list[Figures]:
    found = ((section, find(figures)) for section, find in _FINDERS)
    return [{"section": section, "headline": f[0], "detail": f[1]} for section, f in found if f]


def _quoted(entries: Iterable[Figures]) -> str:
    return listing(f"“{textwrap.shorten(entry['text'], 72, placeholder='…')}”" for entry in entries)


def _size(figures: Figures) -> Finding:
    whole = figures["all"]
    if whole["words"] < _SMALL_CORPUS_WORDS:
        return (
            f"This is a small corpus: {counted(whole['words'], 'word')}.",
            "Its rankings may change with more text, and a model of it will know few phrases.",
        )
    return None


def _line_length(figures: Figures) -> Finding:
    def median(source: Figures) -> float:
        return source["words_per_line"]["median"]

    short, long = (pick(figures["sources"], key=median) for pick in (min, max))
    if median(long) >= 1.5 * median(short) > 0:
        return (
            f"Lines run {number(median(long) / median(short))} times as long in {long['label']} "
            f"as in {short['label']}.",
            f"The medians are {number(median(long))} and {number(median(short))} words.",
        )
    lengths = figures["all"]["words_per_line"]
    if figures["all"]["lines"] < _ENOUGH_LINES:
        return None
    return (
        f"A typical line has {counted(round(lengths['median']), 'word')}.",
        f"Half have between {number(lengths['lower_quartile'])} and "
        f"{number(lengths['upper_quartile'])}, and the longest has {lengths['maximum']:,}.",
    )


def _coverage(figures: Figures) -> Finding:
    whole = figures["all"]
    if whole["distinct_words"] < _ENOUGH_WORDS:
        return None
    coverage = whole["coverage"]
    needed = dict(zip(coverage["percents"], coverage["words"]["needed"], strict=True))
    detail = (
        f"It takes {needed[90]:,} to cover 90%, which is "
        f"{percent(needed[90] / whole['distinct_words'])} of the vocabulary."
    )
    if coverage["stemmed"]:
        covered = coverage["stemmed"]["covered_by_as_many"][coverage["percents"].index(90)]
        detail += f" As many stems would cover {percent(covered)}."
    return f"Half of the text is made of just {counted(needed[50], 'word')}.", detail


def _tail(figures: Figures) -> Finding:
    whole = figures["all"]
    once, slips = whole["seen_once"], whole["misspellings"]["words"]
    if once["words"] < _ENOUGH_WORDS:
        return None
    return (
        f"{percent(once['share_of_vocabulary'])} of the distinct words occur only once.",
        f"They make up {percent(once['share_of_text'])} of the text, which is about how often "
        "a model will meet a new word in text like this."
        + (f" Likely misspellings: {slips:,}." if slips else ""),
    )


def _sparsity(figures: Figures) -> Finding:
    _, pairs, *_, longest = figures["all"]["ngrams"]
    if longest["distinct"] < _ENOUGH_WORDS:
        return None
    rare = share(longest["seen_once"], longest["distinct"])
    repeated = [entry for entry in longest["top"][:1] if entry["count"] >= 5]
    return (
        "Long phrases seldom repeat." if rare > 0.8 else "Long phrases repeat unusually often.",
        f"{percent(share(pairs['seen_once'], pairs['distinct']))} of the distinct word pairs and "
        f"{percent(rare)} of the five-word phrases occur once."
        + "".join(f" The commonest is {_quoted([e])}, {e['count']:,} times." for e in repeated),
    )


def _keywords(figures: Figures) -> Finding:
    marked = [
        source
        for source in figures["sources"]
        if sum(word["times_as_frequent"] >= 1.5 for word in source["keywords"][:3]) == 3
    ]
    clauses = [f"{_quoted(source['keywords'][:3])} mark {source['label']}" for source in marked[:4]]
    return ("The sources differ in wording.", f"{'; '.join(clauses)}.") if marked else None


def _sentiment(figures: Figures) -> Finding:
    moods = {
        source["label"]: source["sentiment"]
        for source in figures["sources"]
        if source["sentiment"] and source["sentiment"]["lines_examined"] >= _ENOUGH_LINES
    }
    if not moods:
        return None
    dark, bright = (pick(moods, key=lambda label: moods[label]["mean"]) for pick in (min, max))
    if moods[bright]["mean"] - moods[dark]["mean"] < 0.1:
        return None
    estimated = moods[bright]["estimated"] or moods[dark]["estimated"]
    return (
        f"The tone is brightest in {bright} and darkest in {dark}.",
        f"On a scale from −1 to 1, their lines average {moods[bright]['mean']:.2f} and "
        f"{moods[dark]['mean']:.2f}{', estimated from a sample' * estimated}.",
    )


def _foreign(figures: Figures) -> Finding:
    foreign, language = figures["all"]["foreign"], language_name(figures["language"])
    if not language or foreign["lines_examined"] < _ENOUGH_LINES:
        return None
    amount = foreign["share_of_lines"]
    headline = (
        f"Nearly all of it is {language}." if amount < 0.02 else f"Not all of it is {language}."
    )
    examined = f"{foreign['lines_examined']:,} {'sampled ' * foreign['estimated']}lines"
    if not amount:
        return headline, f"None of the {examined} is clearly in another language."
    return headline, (
        f"Other languages, led by {language_name(foreign['languages'][0]['language'])}, show in "
        f"{foreign['lines_found']:,} of the {examined}: about {percent(amount)} of all lines."
    )


def _repeats(figures: Figures) -> Finding:
    duplicates, phrases = figures["all"]["duplicates"], figures["all"]["stock_phrases"]
    detail = "".join(
        f"{_quoted([phrase])} recurs about {phrase['count']:,} times. " for phrase in phrases[:1]
    )
    if duplicates["share"] >= 0.01:
        return (
            f"{percent(duplicates['share'])} of the lines repeat an earlier one.",
            f"{detail}Copies inflate counts; --drop-duplicates removes them.",
        )
    if phrases:
        return "Some text is boilerplate.", f"{detail}A model will learn such phrases by heart."
    return None


def _damage(figures: Figures) -> Finding:
    repairs = list(figures["all"]["repairs"].items())
    if not repairs:
        return None
    details = "; ".join(f"{what}: {count:,}" for what, count in repairs[:3])
    return "Some text was repaired or left out.", f"{details[0].upper()}{details[1:]}."


def _profanity(figures: Figures) -> Finding:
    profanity = figures["all"]["profanity"]
    if profanity["share"] < 0.0005:
        return None
    detail = "A model does not suggest them unless asked to."
    if len(figures["sources"]) > 1:
        worst = max(figures["sources"], key=lambda source: source["profanity"]["share"])
        rate = percent(worst["profanity"]["share"])
        detail = f"The share is highest in {worst['label']}, at {rate}. {detail}"
    return f"{percent(profanity['share'])} of the words are offensive.", detail


def _model(figures: Figures) -> Finding:
    best, models = figures["advice"]["recommended"], figures["advice"]["models"]
    whole = max(model["megabytes"] for model in models)
    saving = f", down from {file_size(whole * 1e6)} unpruned" if whole > best["megabytes"] else ""
    return (
        f"The tables of a {best['order']}-gram model take {file_size(best['megabytes'] * 1e6)}.",
        f"They hold {best['ngrams']:,} n-grams with --prune {best['prune']}{saving}.",
    )


_FINDERS: list[tuple[str, Callable[[Figures], Finding]]] = [
    ("size", _size),
    ("coverage", _coverage),
    ("tail", _tail),
    ("phrases", _sparsity),
    ("size", _line_length),
    ("contrast", _keywords),
    ("contrast", _sentiment),
    ("languages", _foreign),
    ("quality", _repeats),
    ("quality", _damage),
    ("quality", _profanity),
    ("advice", _model),
]
