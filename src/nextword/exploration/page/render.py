"""Filling the page's templates, which escape whatever they print."""

from collections.abc import Callable, Sequence

import jinja2

from nextword.exploration import wording
from nextword.exploration.frequencies import Figures, share
from nextword.exploration.lexicon import HIDDEN
from nextword.exploration.page import clouds
from nextword.exploration.page.charts import Chart, Curve, line_chart, outline
from nextword.exploration.page.colours import (
    ALL_COLOUR,
    DARK,
    ORDER_COLOURS,
    SOURCE_COLOURS,
    css_variable,
)
from nextword.exploration.page.trees import lay_out_tree
from nextword.exploration.sections.advice import COMFORTABLE_MB
from nextword.exploration.sections.associations import CORRELATED_WORDS
from nextword.exploration.sections.quality import STOCK_PHRASE_WORDS
from nextword.shell import shell_command
from nextword.text.language_names import language_name


def render(figures: Figures, *, masked: bool) -> str:
    several = len(figures["sources"]) > 1
    colours = zip(figures["sources"], SOURCE_COLOURS if several else [ALL_COLOUR], strict=False)
    sources = [source | {"colour": colour} for source, colour in colours]
    whole = figures["all"] | {"colour": ALL_COLOUR}
    views = [whole, *sources] if several else sources
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("nextword.exploration.page"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    formats = ("compact", "counted", "file_size", "number", "percent")
    environment.filters.update(
        {name: getattr(wording, name) for name in formats},
        shell=shell_command,
        language_name=language_name,
    )
    environment.filters["css_variable"] = css_variable
    environment.globals.update(
        figures=figures,
        sources=sources,
        whole=whole,
        views=views,
        several=several,
        masked=masked,
        charts=_charts(sources, views),
        order_colours=ORDER_COLOURS,
        dark_colours=DARK,
        hidden=HIDDEN,
        share=share,
        clouds=clouds,
        lay_out_tree=lay_out_tree,
        comfortable_mb=COMFORTABLE_MB,
        correlated_words=CORRELATED_WORDS,
        stock_phrase_words=STOCK_PHRASE_WORDS,
    )
    return environment.get_template("report.html").render()


def _charts(sources: Sequence[Figures], views: Sequence[Figures]) -> Figures:
    def curves(pick: Callable[[Figures], Figures], x: str, y: str) -> list[Curve]:
        return [(pick(view)[x], pick(view)[y], view["colour"]) for view in views]

    def lengths(unit: str) -> Chart:
        outlines = [outline(s[f"{unit}_per_line"]["histogram"], s["colour"]) for s in sources]
        return line_chart(outlines, f"{unit.title()} in the line", "Share of lines", shares=True)

    def ranks(view: Figures) -> Chart:
        orders = zip((own["rank_frequency"] for own in view["ngrams"]), ORDER_COLOURS, strict=True)
        lines = [(own["ranks"], own["counts"], colour) for own, colour in orders]
        return line_chart(lines, "Rank", "Occurrences", log="xy")

    coverage = curves(lambda view: view["coverage"]["words"], "ranks", "covered")
    return {
        "words_per_line": lengths("words"),
        "characters_per_line": lengths("characters"),
        "ranks": {view["label"]: ranks(view) for view in views},
        "growth": line_chart(
            curves(lambda view: view["growth"], "words", "distinct"), "Words read", "Distinct words"
        ),
        "coverage": line_chart(
            coverage, "Most frequent words", "Share of the text", log="x", shares=True
        ),
    }
