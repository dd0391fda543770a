"""The opening of the report: what the figures say, in plain words.

A finding appears only if the figures bear it out, so a small corpus gets few. None rests on
one line, or on a lead that another sample could overturn.
"""

import math
import textwrap
from collections.abc import Callable, Iterable, Mapping

from nextword.evaluation.estimates import Estimate
from nextword.exploration.frequencies import Figures, share
from nextword.exploration.wording import counted, file_size, listing, number, percent
from nextword.text.language_names import language_name

Finding = tuple[str, str] | None

_SMALL_CORPUS_WORDS = 100_000
_ENOUGH_WORDS = 200
_ENOUGH_LINES = 100
_ENOUGH_FOR_A_MEDIAN = 30
_BOILERPLATE_LINES, _LONGER_THAN_A_NAME = 10, 10
_TONE_LEAD = 0.05
# Chance gives a lead of this many standard errors about three times in 100,000.
_SURE_LEAD = 4


def findings(figures: Figures) -> list[Figures]:
    found = ((section, find(figures)) for section, find in _FINDERS)
    return [{"section": section, "headline": f[0], "detail": f[1]} for section, f in found if f]


def _quoted(entries: Iterable[Figures]) -> str:
    return listing(f"“{textwrap.shorten(entry['text'], 72, placeholder='…')}”" for entry in entries)


def _leader(estimates: Mapping[str, Estimate], least_lead: float = 0) -> str | None:
    """Return the highest, if it leads every other by more than `least_lead` and than chance."""
    best = max(estimates, key=estimates.__getitem__, default=None)
    if best is None or len(estimates) == 1:
        return None
    value, error = estimates[best]
    leads = (
        value - other.value > max(least_lead, _SURE_LEAD * math.hypot(error, other.error))
        for name, other in estimates.items()
        if name != best
    )
    return best if all(leads) else None


def _rate(share: float, occurrences: int) -> Estimate:
    """Return a share with the error of a count of rare events."""
    return Estimate(share, share / math.sqrt(max(occurrences, 1)))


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

    sources = [source for source in figures["sources"] if source["lines"] >= _ENOUGH_FOR_A_MEDIAN]
    short, long = (pick(sources or [figures["all"]], key=median) for pick in (min, max))
    if median(long) >= 1.5 * median(short) > 0:
        return (
            f"Lines run {number(median(long) / median(short))} times as long in {long['label']} "
            f"as in {short['label']}.",
            f"The medians are {number(median(long))} and {number(median(short))} words.",
        )
    lengths = figures["all"]["words_per_line"]
    # Where many lines are empty, as between paragraphs, the median describes no line of text.
    if figures["all"]["lines"] < _ENOUGH_LINES or not lengths["lower_quartile"]:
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
        stems = coverage["stemmed"]["needed"][coverage["percents"].index(90)]
        detail += f" Stemming brings that down to {stems:,}." * (stems < needed[90])
    return f"Half of the text is made of just {counted(needed[50], 'word')}.", detail


def _tail(figures: Figures) -> Finding:
    whole = figures["all"]
    once, slips = whole["seen_once"], whole["misspellings"]["words"]
    if once["words"] < _ENOUGH_WORDS:
        return None
    # Good and Turing's estimate of the unseen holds only for text that was not copied.
    is_fresh = whole["duplicates"]["share"] < 0.1
    return (
        f"{percent(once['share_of_vocabulary'])} of the distinct words occur only once.",
        f"They make up {percent(once['share_of_text'])} of the text"
        f"{', which is about how often a model will meet a new word in text like this' * is_fresh}."
        + (f" Likely misspellings: {slips:,}." if slips else ""),
    )


def _sparsity(figures: Figures) -> Finding:
    _, pairs, *_, longest = figures["all"]["ngrams"]
    if longest["distinct"] < _ENOUGH_WORDS:
        return None
    rare = share(longest["seen_once"], longest["distinct"])
    repeated = [entry for entry in longest["top"][:1] if entry["widespread"]]
    return (
        "Long phrases seldom repeat." if rare > 0.8 else "Long phrases repeat unusually often.",
        f"{percent(share(pairs['seen_once'], pairs['distinct']))} of the distinct word pairs and "
        f"{percent(rare)} of the five-word phrases occur once."
        + "".join(f" The commonest is {_quoted([e])}, {e['count']:,} times." for e in repeated),
    )


def _keywords(figures: Figures) -> Finding:
    clauses = []
    for source in figures["sources"]:
        marks = [w for w in source["keywords"] if w["widespread"] and w["times_as_frequent"] >= 1.5]
        if len(marks) >= 3:
            clauses.append(f"{_quoted(marks[:3])} mark {source['label']}")
    return ("The sources differ in wording.", f"{'; '.join(clauses[:4])}.") if clauses else None


def _sentiment(figures: Figures) -> Finding:
    moods = {
        source["label"]: source["sentiment"]
        for source in figures["sources"]
        if source["sentiment"] and source["sentiment"]["lines_examined"] >= _ENOUGH_LINES
    }
    means = {label: Estimate(mood["mean"], mood["standard_error"]) for label, mood in moods.items()}
    opposites = {label: Estimate(-mean, error) for label, (mean, error) in means.items()}
    ends = {"brightest": _leader(means, _TONE_LEAD), "darkest": _leader(opposites, _TONE_LEAD)}
    claims = [f"{end} in {label}" for end, label in ends.items() if label]
    if not claims:
        return None
    ranked = sorted(means, key=lambda label: -means[label].value)
    averages = listing(f"{means[label].value:.2f} in {label}" for label in ranked)
    estimated = any(mood["estimated"] for mood in moods.values())
    return (
        f"The tone is {listing(claims)}.",
        f"On a scale from −1 to 1, lines average {averages}"
        f"{', estimated from a sample' * estimated}.",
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
    rates = {
        e["language"]: _rate(e["share_of_lines"], e["lines_found"]) for e in foreign["languages"]
    }
    leader = _leader(rates | {"": Estimate(0, 0)})
    return headline, (
        f"Other languages{f', led by {language_name(leader)},' if leader else ''} show in "
        f"{foreign['lines_found']:,} of the {examined}: about {percent(amount)} of all lines."
    )


def _repeats(figures: Figures) -> Finding:
    duplicates, phrases = figures["all"]["duplicates"], figures["all"]["stock_phrases"]
    # A shorter phrase that few lines hold is as likely to be a long name, or a `no no no no no`.
    boilerplate = [
        phrase
        for phrase in phrases
        if phrase["count"] >= _BOILERPLATE_LINES
        and (
            len(phrase["text"].split()) >= _LONGER_THAN_A_NAME
            or phrase["count"] >= 0.001 * figures["all"]["lines"]
        )
    ]
    detail = "".join(f"{_quoted([p])} recurs in {p['count']:,} lines. " for p in boilerplate[:1])
    if duplicates["share"] >= 0.01:
        return (
            f"{percent(duplicates['share'])} of the lines repeat an earlier one.",
            f"{detail}Copies inflate counts; --drop-duplicates removes them.",
        )
    if detail:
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
    if not figures["has_offensive_list"]:
        language = language_name(figures["language"]) or "this text"
        return (
            f"There is no list of offensive words for {language}.",
            "Only those of the listed languages are counted and masked, and a model may suggest "
            "the others.",
        )
    if profanity["share"] < 0.0005:
        return None
    detail = "A model does not suggest them unless asked to."
    rates = {
        source["label"]: _rate(source["profanity"]["share"], source["profanity"]["words"])
        for source in figures["sources"]
    }
    if worst := _leader(rates):
        detail = f"The share is highest in {worst}, at {percent(rates[worst].value)}. {detail}"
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
