"""The report's figures as tidy tables: a column for each variable, and a value in each cell."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from nextword.exploration.frequencies import Figures

TidyTable = dict[str, list[Any]]
Rows = Callable[[Figures], Iterable[Figures]]

_COVERAGES = ("words", "stemmed", "corrected")
_UNITS = ("words", "characters")


def tidy_tables(figures: Figures) -> dict[str, TidyTable]:
    """Return the tables by name. Those about text open with `source`, which may also be `All`."""
    views = figures["sources"] + [figures["all"]] * (len(figures["sources"]) > 1)
    tables = {
        name: _table(
            f"source {columns}",
            ({**row, "source": view["label"]} for view in views for row in rows(view)),
        )
        for name, (columns, rows) in _TABLES.items()
    }
    advice = figures["advice"]
    models = (row | {"recommended": row == advice["recommended"]} for row in advice["models"])
    tables["models"] = _table("order prune ngrams megabytes recommended", models)
    tables["findings"] = _table("section headline detail", figures["findings"])
    return tables


def _table(columns: str, rows: Iterable[Figures]) -> TidyTable:
    listed = list(rows)
    return {column: [_cell(row[column]) for row in listed] for column in columns.split()}


def _cell(value: Any) -> Any:
    return ", ".join(value) if isinstance(value, list) else value


def _listed(*keys: str) -> Rows:
    def rows(view: Any) -> Iterable[Figures]:
        for key in keys:
            view = view[key]
        return view or []

    return rows


def _zipped(**columns: Iterable[Any]) -> Iterator[Figures]:
    for values in zip(*columns.values(), strict=True):
        yield dict(zip(columns, values, strict=True))


def _summary(view: Figures) -> Iterator[Figures]:
    yield view | {
        "words_seen_once": view["seen_once"]["words"],
        "misspelled_words": view["misspellings"]["words"],
        "duplicate_lines": view["duplicates"]["lines"],
        "offensive_words": view["profanity"]["words"],
        "foreign_line_share": view["foreign"]["share_of_lines"],
    }


def _line_lengths(view: Figures) -> Iterator[Figures]:
    return (view[f"{unit}_per_line"] | {"unit": unit} for unit in _UNITS)


def _histograms(view: Figures) -> Iterator[Figures]:
    for unit in _UNITS:
        own = view[f"{unit}_per_line"]
        width, bins, longer = (own["histogram"][key] for key in ("bin_width", "lines", "longer"))
        for place, lines in enumerate(bins + [longer] * bool(longer)):
            longest = (place + 1) * width - 1 if place < len(bins) else own["maximum"]
            yield {"unit": unit, "shortest": place * width, "longest": longest, "lines": lines}


def _top_ngrams(view: Figures) -> Iterator[Figures]:
    return (row | {"order": own["order"]} for own in view["ngrams"] for row in own["top"])


def _rank_frequency(view: Figures) -> Iterator[Figures]:
    for own in view["ngrams"]:
        curve = own["rank_frequency"]
        for row in _zipped(rank=curve["ranks"], count=curve["counts"]):
            yield row | {"order": own["order"]}


def _coverage(view: Figures) -> Iterator[Figures]:
    for kind in filter(view["coverage"].get, _COVERAGES):
        curve = view["coverage"][kind]
        for row in _zipped(entries=curve["ranks"], share_of_text=curve["covered"]):
            yield row | {"vocabulary": kind}


def _words_needed(view: Figures) -> Iterator[Figures]:
    coverage = view["coverage"]
    for kind in filter(coverage.get, _COVERAGES):
        needed = [*coverage[kind]["needed"], coverage[kind]["distinct"]]
        for row in _zipped(percent=[*coverage["percents"], 100], entries=needed):
            yield row | {"vocabulary": kind}


def _branches(view: Figures) -> Iterator[Figures]:
    def walk(node: Figures, before: list[str]) -> Iterator[Figures]:
        for child in node["next"]:
            yield child | {"word": before[0], "after": " ".join(before)}
            yield from walk(child, [*before, child["text"]])

    return (row for tree in view["branches"] for row in walk(tree, [tree["text"]]))


_TABLES: dict[str, tuple[str, Rows]] = {
    "summary": (
        "bytes lines empty_lines sentences words distinct_words characters numbers addresses "
        "stop_word_share words_seen_once misspelled_words words_in_one_source duplicate_lines "
        "offensive_words foreign_line_share",
        _summary,
    ),
    "line_lengths": (
        "unit minimum lower_quartile median mean upper_quartile maximum",
        _line_lengths,
    ),
    "histograms": ("unit shortest longest lines", _histograms),
    "top_words": ("text count", _listed("top_words")),
    "top_content_words": ("text count", _listed("top_content_words")),
    "top_stems": ("text count forms", _listed("top_stems")),
    "ngrams": ("order total distinct seen_once in_every_source", _listed("ngrams")),
    "top_ngrams": ("order text count", _top_ngrams),
    "rank_frequency": ("order rank count", _rank_frequency),
    "coverage": ("vocabulary entries share_of_text", _coverage),
    "words_needed": ("vocabulary percent entries", _words_needed),
    "growth": ("words distinct", lambda view: _zipped(**view["growth"])),
    "seen_once": ("text", lambda view: _zipped(text=view["seen_once"]["examples"])),
    "misspellings": ("text correction count", _listed("misspellings", "examples")),
    "languages": (
        "language lines_found share_of_lines share_of_words",
        _listed("foreign", "languages"),
    ),
    "scripts": ("script words share examples", _listed("scripts")),
    "keywords": (
        "text count count_elsewhere times_as_frequent log_likelihood",
        _listed("keywords"),
    ),
    "overlap": (
        "other shared_words share_of_vocabulary share_of_text",
        lambda view: (row | {"other": row["source"]} for row in view["overlap"]),
    ),
    "collocations": ("text count dice", _listed("collocations")),
    "correlations": (
        "first second lines phi",
        lambda view: (
            row | {"first": row["words"][0], "second": row["words"][1]}
            for row in view["correlations"]
        ),
    ),
    "sentiment": (
        "negative neutral positive mean standard_error lines_examined",
        lambda view: filter(None, [view["sentiment"]]),
    ),
    "branches": ("word after text count", _branches),
    "repairs": (
        "repair count",
        lambda view: _zipped(repair=view["repairs"], count=view["repairs"].values()),
    ),
    "duplicates": ("text count", _listed("duplicates", "examples")),
    "stock_phrases": ("text count", _listed("stock_phrases")),
    "profanity": ("text count", _listed("profanity", "examples")),
}
