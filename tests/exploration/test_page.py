import json
import re
import subprocess
import sys

import pandas as pd
import pytest
from language_samples import SAMPLES
from reference import zipf_lines
from web.serving import chromium

import nextword

MARKUP = '<script>document.title = 1</script> <h6x>{{ 7 * 7 }} $a^b$ "quoted" </iframe>'


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    sources = {
        "letters": SAMPLES["en"] * 9 + SAMPLES["de"] + [MARKUP] * 2 + ["x" * 120, "null nan"],
        "<h6x>'s notes": ["he said that she was here"] * 30 + zipf_lines(200, 300),
    }
    for name, lines in sources.items():
        (folder / f"{name}.txt").write_text("\n".join(lines), "utf-8")
    return nextword.explore(folder, lang="en", format="text")


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser, report, tmp_path):
    report.save(tmp_path / "report.html")
    with browser.new_context() as context:
        opened, requests = context.new_page(), []
        opened.on("request", lambda request: requests.append(request.url))
        opened.on("console", lambda message: requests.append(message.text))
        opened.goto((tmp_path / "report.html").as_uri())
        assert requests == [opened.url], "The page needs nothing but itself."
        yield opened


@pytest.mark.parametrize("width", [1280, 360])
def test_the_page_fits_and_draws(page, width):
    page.set_viewport_size({"width": width, "height": 800})
    assert page.locator("section").count() == 10
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")


def test_corpus_text_stays_text(page):
    assert page.locator("script, h6x").count() == 0
    assert MARKUP in page.inner_text("#quality")


def test_the_switch_shows_one_source_and_print_shows_all(page):
    shown = page.locator("#words .tag:visible")
    assert shown.all_text_contents() == ["All sources"]
    page.click(".switch >> text=letters")
    assert shown.all_text_contents() == ["letters"]
    page.emulate_media(media="print")
    assert shown.count() == 3


@pytest.mark.parametrize("width", [1280, 360])
def test_the_switch_keeps_the_readers_place(page, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.locator("#branches").evaluate("section => section.scrollIntoView()")
    place = page.locator("#branches").bounding_box()["y"]
    for label in page.locator(".switch label").all()[::-1]:
        box = label.bounding_box()
        page.mouse.click(box["x"] + 10, box["y"] + 10)
        assert label.locator("input").is_checked()
        assert page.locator("#branches").bounding_box()["y"] == place


def test_every_cell_of_a_table_is_whole_on_a_phone(page):
    page.set_viewport_size({"width": 320, "height": 800})
    cut = page.locator(".scroll, th, td").evaluate_all(
        "all => all.filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.textContent)"
    )
    assert cut == []
    assert page.locator(".wide tbody td:not([data-heading], .moods)").count() == 0


def test_the_dark_style_reaches_text_clouds_and_charts_but_not_print(page):
    def brightness(selector, style):
        colour = page.locator(selector).first.evaluate(f"e => getComputedStyle(e).{style}")
        return sum(map(int, re.findall(r"\d+", colour)[:3])) / 3

    light_chart = page.evaluate("document.images[0].currentSrc")
    page.emulate_media(color_scheme="dark")
    page.reload()
    assert brightness("body", "backgroundColor") < 50
    assert min(brightness("body", "color"), brightness(".cloud text", "fill")) > 150
    assert page.evaluate("document.images[0].currentSrc") != light_chart
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    page.emulate_media(media="print")
    assert brightness("body", "color") < 50


def test_a_notebook_shows_the_page_and_its_links_stay_inside(page, report, tmp_path):
    (tmp_path / "notebook.html").write_text(f"<meta charset=utf-8>{report._repr_html_()}", "utf-8")
    page.goto((tmp_path / "notebook.html").as_uri())
    frame = page.frames[1]
    frame.click("nav >> text=Data quality")
    assert frame.url == "about:srcdoc#quality"
    assert MARKUP in frame.inner_text("#quality")


@pytest.mark.parametrize(
    "lines", [["a"], ["the the"], SAMPLES["ru"] * 2, ["你好 世界", "你好"], ["w" * 128 + " x"]]
)
def test_tiny_corpora_and_other_scripts_give_a_sound_page(lines):
    report = nextword.explore(iter(lines))
    json.dumps(report.figures, allow_nan=False)
    assert report.figures["all"]["top_words"][0]["text"] in report.html
    assert "YOUR_TEXT.txt" in report.figures["advice"]["command"]


def test_a_source_without_words_gives_a_sound_page(explored):
    report = explored({"a": ["?!"], "b": SAMPLES["en"]})
    json.dumps(report.figures, allow_nan=False)
    assert "The word does not occur here." in report.html


def test_a_page_of_a_sample_says_so(explored):
    assert "describes a sample" in explored({"a": SAMPLES["en"]}, first_lines=2).html


def test_tables_load_into_a_data_frame_directly_and_from_csv(report, tmp_path):
    report.tables.save(tmp_path / "new" / "tables")
    for name, table in report.tables.items():
        saved = pd.read_csv(tmp_path / "new" / "tables" / f"{name}.csv", keep_default_na=False)
        assert len(saved) > 0
        assert saved.equals(pd.DataFrame(table))


def test_no_cell_of_a_table_is_a_formula(explored, tmp_path):
    lines = ["=cmd|'/c calc'!A0 +one -two @three =SUM(a;b) \t=x \"=y #z"]
    explored({"=a;+b": lines, "@c,-d": lines}).tables.save(tmp_path / "tables")
    for path in (tmp_path / "tables").iterdir():
        text = path.read_text("utf-8-sig").replace('"', "")
        cells = text.replace(";", ",").replace("\n", ",").split(",")
        assert not [cell for cell in cells if cell.lstrip().startswith(("=", "+", "-", "@"))]


def test_explore_stays_a_function_once_its_modules_are_imported():
    code = "import nextword.exploration.report, nextword; assert callable(nextword.explore)"
    subprocess.run([sys.executable, "-c", code], check=True)
