"""Every figure of the report, gathered from the sections into plain lists and dictionaries."""

from nextword.commands import as_arguments
from nextword.corpus import Cleaning, Inputs, Reading
from nextword.exploration.findings import findings
from nextword.exploration.frequencies import Figures
from nextword.exploration.parts import ALL
from nextword.exploration.sections.advice import advice
from nextword.exploration.sections.associations import collocations, correlations
from nextword.exploration.sections.branches import branches
from nextword.exploration.sections.contrast import keyness, overlap
from nextword.exploration.sections.coverage import coverage, growth
from nextword.exploration.sections.frequent import frequent_ngrams, frequent_words
from nextword.exploration.sections.languages import foreign_lines, scripts
from nextword.exploration.sections.quality import quality
from nextword.exploration.sections.sentiment import sentiment
from nextword.exploration.sections.size import size
from nextword.exploration.sections.tail import long_tail
from nextword.exploration.study import Study
from nextword.text.offensive import has_offensive_list

_SECTIONS = (
    size,
    frequent_words,
    frequent_ngrams,
    coverage,
    growth,
    long_tail,
    foreign_lines,
    scripts,
    keyness,
    overlap,
    collocations,
    correlations,
    sentiment,
    branches,
    quality,
)


def gather_figures(study: Study, inputs: Inputs, reading: Reading, cleaning: Cleaning) -> Figures:
    views: list[Figures] = [{} for _ in study.views]
    for done, section in enumerate(_SECTIONS):
        study.workspace.progress("Measuring", done / len(_SECTIONS))
        study.workspace.page_out_if_needed()
        for view, own in zip(views, section(study), strict=True):
            view.update(own)
    files = sum(part.files for part in study.parts) + len(study.corpus.tables)
    figures = {
        "language": study.corpus.language,
        "has_offensive_list": has_offensive_list(study.corpus.language),
        "options": as_arguments(reading.chosen() | cleaning.chosen()),
        "sampled": any((reading.sample, reading.sample_lines, reading.first_lines)),
        "notes": study.corpus.notes(),
        "sources": [
            {"name": part.name, "label": part.label, "files": part.files, **view}
            for part, view in zip(study.parts, views, strict=False)
        ],
        "all": {"name": ALL, "label": ALL, "files": files, **views[-1]},
        "advice": advice(study, inputs, reading, cleaning),
    }
    study.workspace.progress("Measuring", 1)
    return {"findings": findings(figures), **figures}
