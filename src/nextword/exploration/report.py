"""`nextword.explore`, and the report that it returns."""

import html
from functools import cached_property
from typing import Any

from nextword.corpus import Cleaning, Inputs, Reading, open_corpus
from nextword.exploration.figures import gather_figures
from nextword.exploration.frequencies import Figures
from nextword.exploration.options import ReportOptions
from nextword.exploration.study import study_corpus
from nextword.exploration.tables import Tables
from nextword.files import PathLike, check_target, replacing
from nextword.progress import Progress, silent
from nextword.training.options import Options, sort_options
from nextword.training.resources import Resources

_SIGNATURE = b"<!doctype html><!-- nextword report -->"
_PAGE_SUFFIXES = (".html", ".htm")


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
    def html(self) -> str:
        # Figures and tables alone need no drawing library.
        from nextword.exploration.page.render import render

        return f"{_SIGNATURE.decode()}\n{render(self.figures, masked=self._masked)}"

    def save(self, path: PathLike) -> None:
        check_report_target(path)
        page = self.html.encode(errors="replace")  # A file's name need not be Unicode.
        with replacing(path) as file:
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


def explore(
    inputs: Inputs,
    output: PathLike | None = None,
    *,
    threads: int | None = None,
    memory: int | str | None = None,
    scratch: PathLike | None = None,
    progress: Progress = silent,
    **options: Any,
) -> Report:
    """Describe a corpus, and write the page to `output` if one is given.

    The options are the fields of `ReportOptions`, `Reading` and `Cleaning`, named as on the
    command line.
    """
    reading, cleaning, chosen = sort_options("explore", options, Reading, Cleaning, ReportOptions)
    resources = Resources(memory=memory, scratch=scratch)
    if output is not None:
        check_report_target(output)
    corpus = open_corpus(inputs, reading, cleaning, [output])
    with resources.open_workspace(Options(threads=threads).threads, progress) as workspace:
        study = study_corpus(corpus, chosen, reading.seed, workspace)
        figures = gather_figures(study, inputs, reading, cleaning)
    report = Report(figures, Tables(study, chosen.table_rows), masked=not chosen.show_profanity)
    if output is not None:
        progress("Drawing", 0)
        report.save(output)
        progress("Drawing", 1)
    return report


def check_report_target(path: PathLike, *, named: bool = True) -> None:
    """Refuse to replace anything but a report, or a web page that the user has named."""
    check_target(path, "report", _SIGNATURE, _PAGE_SUFFIXES if named else ())
