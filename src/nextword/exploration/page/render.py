"""Filling the page's templates, which escape whatever they print."""

from collections.abc import Sequence

import jinja2

from nextword.exploration import wording
from nextword.exploration.frequencies import Figures, share
from nextword.exploration.lexicon import HIDDEN
from nextword.exploration.page import clouds, line_plots
from nextword.exploration.page.charts import line_chart
from nextword.exploration.page.colours import DARK, ORDER_COLOURS, coloured, css_variable
from nextword.exploration.page.trees import lay_out_tree
from nextword.exploration.sections.advice import COMFORTABLE_MB
from nextword.exploration.sections.associations import CORRELATED_WORDS
from nextword.exploration.sections.quality import STOCK_PHRASE_WORDS
from nextword.shell import shell_command
from nextword.text.language_names import language_name


def render(figures: Figures, *, masked: bool) -> str:
    sources, whole, views = coloured(figures)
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
        several=len(sources) > 1,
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
    return {
        "words_per_line": line_chart(line_plots.lengths(sources, "words")),
        "characters_per_line": line_chart(line_plots.lengths(sources, "characters")),
        "ranks": {view["label"]: line_chart(line_plots.rank_frequency(view)) for view in views},
        "growth": line_chart(line_plots.growth(views)),
        "coverage": line_chart(line_plots.coverage(views)),
    }
