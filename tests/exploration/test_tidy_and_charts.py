import pandas as pd
import pytest
from language_samples import SAMPLES
from matplotlib.figure import Figure
from reference import zipf_lines

import nextword
from nextword import NextwordError

LINES = {
    "letters": SAMPLES["en"] * 3 + SAMPLES["de"] + ["he said it was damn late"] * 6,
    "notes": [*zipf_lines(200, 100), "so long " * 200],
}


@pytest.fixture(scope="module")
def report():
    frame = pd.Series(LINES).explode().rename_axis("kind").reset_index(name="text")
    return nextword.explore(frame, by="kind", lang="en")


@pytest.fixture(scope="module")
def bare():
    """One word, in a language without stop words, stems or sentiment."""
    return nextword.explore(iter(["jambo"]), lang="sw")


def test_tables_hold_plain_values_and_keep_their_columns_when_empty(report, bare):
    for name, table in report.tidy.items():
        assert list(pd.DataFrame(table)) == list(pd.DataFrame(bare.tidy[name]))
        for column in table.values():
            assert {type(cell) for cell in column} <= {str, int, float, bool}, name
    assert pd.DataFrame(bare.tidy["keywords"]).empty
    assert bare.tidy["summary"]["words"] == [1]


def test_tables_agree_with_the_text_and_the_figures(report):
    tables = {name: pd.DataFrame(table) for name, table in report.tidy.items()}
    lines = {name: len(own) for name, own in LINES.items()}
    lines["All"] = sum(lines.values())
    assert tables["summary"].set_index("source")["lines"].to_dict() == lines
    for _, bins in tables["histograms"].groupby("unit"):
        assert bins.groupby("source")["lines"].sum().to_dict() == lines
    assert tables["histograms"].query("unit == 'words'")["longest"].max() == 400
    pairs = tables["top_ngrams"].query("source == 'notes' and order == 2").set_index("text")
    assert pairs["count"]["so long"] == 200
    assert ["letters", "he", "he said", "it", 6] in tables["branches"].to_numpy().tolist()
    assert set(tables["overlap"].query("source == 'notes'")["other"]) == set(LINES)
    needed = tables["words_needed"].query("source == 'All' and vocabulary == 'words'")
    assert needed["entries"].iloc[-1] == report.figures["all"]["distinct_words"]
    assert tables["models"]["recommended"].sum() == 1


def test_every_chart_is_a_titled_figure_even_with_nothing_to_show(report, bare):
    for name in report.charts:
        for figure in (report.chart(name), bare.chart(name)):
            assert isinstance(figure, Figure)
            assert figure.axes[0].get_title("left"), name


@pytest.mark.parametrize("name", ["coverage", "keywords", "sentiment", "word_cloud", "branches"])
def test_a_chart_shows_in_a_notebook(name, report):
    assert report.chart(name)._repr_png_().startswith(b"\x89PNG")


def test_a_chart_draws_the_figures_of_its_source(report):
    notes = report.figures["sources"][1]
    [axes] = report.chart("top_words", source="notes").axes
    drawn = zip(axes.get_yticklabels(), axes.patches, strict=True)
    assert [{"text": t.get_text(), "count": bar.get_width()} for t, bar in drawn] == notes[
        "top_words"
    ][:15]
    [axes] = report.chart("growth").axes
    assert [text.get_text() for text in axes.get_legend().texts] == ["All", *LINES]
    assert list(axes.lines[2].get_ydata()) == notes["growth"]["distinct"]
    masked = report.chart("profanity").axes[0].get_yticklabels()
    assert [label.get_text() for label in masked] == ["d***"]


def test_a_wrong_name_lists_the_right_ones(report):
    with pytest.raises(NextwordError, match="coverage, growth"):
        report.chart("zipf")
    with pytest.raises(NextwordError, match="All, letters, notes"):
        report.chart("coverage", source="news")
    with pytest.raises(KeyError, match="tidy"):
        report.tables["coverage"]
