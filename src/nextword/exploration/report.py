"""`nextword.explore`, and the report that it returns."""

import html
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from nextword.corpus import Cleaning, Reading, open_corpus
from nextword.corpus.stop_list import read_stop_words, stop_list_file
from nextword.execution.resources import Resources
from nextword.exploration.figures import gather_figures
from nextword.exploration.frequencies import Figures
from nextword.exploration.options import ReportOptions
from nextword.exploration.study import study_corpus
from nextword.exploration.tables import Tables, table_outputs
from nextword.exploration.tidy import TidyTable, tidy_tables
from nextword.file_kinds import REPORT_SIGNATURE, Kind
from nextword.files import PathLike
from nextword.options.arguments import ExploreArguments
from nextword.options.declaring import takes
from nextword.outputs import Output, check_outputs

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Report:
    def __init__(self, figures: Figures, tables: Tables, *, masked: bool) -> None:
        self.figures = figures
        """Every figure of the page, as `nextword explore --json` prints them."""
        self.tables = tables
        """`words` and `2grams` to `5grams`, each ready for `pandas.DataFrame` or Polars."""
        self._masked = masked

    @property
    def findings(self) -> list[str]:
        return [f"{found['headline']} {found['detail']}" for found in self.figures["findings"]]

    @cached_property
    def tidy(self) -> dict[str, TidyTable]:
        """The figures as tables with a column `source`, each ready for `pandas.DataFrame`."""
        return tidy_tables(self.figures)

    @property
    def charts(self) -> list[str]:
        """The names that `chart` takes."""
        from nextword.exploration.page.single_charts import CHARTS

        return list(CHARTS)

    def chart(self, name: str, source: object = None) -> "Figure":
        """Return one chart of the page as a matplotlib figure, for all sources or for one."""
        from nextword.exploration.page.single_charts import draw_chart

        return draw_chart(self.figures, name, source)

    @cached_property
    def html(self) -> str:
        # Figures and tables alone need no drawing library.
        from nextword.exploration.page.render import render

        return f"{REPORT_SIGNATURE.decode()}\n{render(self.figures, masked=self._masked)}"

    def save(self, path: PathLike) -> None:
        output = Output(path, Kind.REPORT)
        output.check(self.tables.inputs)
        page = self.html.encode(errors="replace")  # A file's name need not be Unicode.
        with output.open() as file:
            file.write(page)

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles and the notebook's apart. Without the base, a link to a
        # section would load the notebook into the frame.
        page = self.html.replace("<head>", '<head><base href="about:srcdoc">', 1)
        return (
            f'<iframe title="Corpus report" sandbox srcdoc="{html.escape(page)}" '
            'style="width: 100%; height: 80vh; border: 1px solid #ddd"></iframe>'
        )

    def __repr__(self) -> str:
        return "\n".join(self.findings)


@takes(ExploreArguments)
def explore(arguments: ExploreArguments) -> Report:
    """Describe a corpus, and write the page to `output` and CSV files to the folder `tables`.

    The options are those of `nextword explore`.

    >>> report = nextword.explore("notes.txt")
    >>> report.figures["language"]
    'en'
    >>> list(report.tidy["top_words"])
    ['source', 'text', 'count']
    >>> report.chart("coverage").savefig("coverage.png")
    """
    reading, cleaning = Reading.of(arguments), Cleaning.of(arguments)
    own_stop_words = cleaning.stop_words
    if not arguments.drop_stop_words:  # Then they only tell which words are content words.
        cleaning = replace(cleaning, stop_words=None, drop_stop_words=False)
    chosen, resources = ReportOptions.of(arguments), Resources.of(arguments)
    inputs, output, tables = arguments.inputs, arguments.output, arguments.tables
    outputs = [] if output is None else [Output(output, Kind.REPORT)]
    outputs += [] if tables is None else table_outputs(tables).values()
    lists = [name for name in [stop_list_file(own_stop_words)] if name]
    corpus = open_corpus(inputs, reading, cleaning, outputs)
    check_outputs(outputs, lists)
    stop_words = corpus.cleaner.own_stop_words or read_stop_words(own_stop_words, corpus.language)
    with resources.open_workspace() as workspace:
        study = study_corpus(corpus, chosen, stop_words, reading.seed, workspace)
        figures = gather_figures(study, inputs, reading, cleaning)
    figures["has_own_stop_words"] = own_stop_words is not None
    names = lists + [source.name for source in corpus.tables + corpus.sources]
    frequencies = Tables(study, chosen.table_rows, names)
    report = Report(figures, frequencies, masked=not chosen.show_profanity)
    if output is not None:
        arguments.progress("Drawing", 0)
        report.save(output)
        arguments.progress("Drawing", 1)
    if tables is not None:
        frequencies.save(tables)
    return report
