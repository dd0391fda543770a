"""The page and its panels, from templates that escape whatever they are given."""

from pathlib import Path

import jinja2
from shiny import ui
from shiny.ui._page import PageHtmlDocument

from nextword.text.spacing import script_patterns
from nextword.web import hints
from nextword.web.limits import MAX_CHOICE_CHARACTERS, MAX_SLOTS, MAX_TEXT_CHARACTERS
from nextword.web.site import Site

STATIC_FOLDER = Path(__file__).with_name("static")

_MARKERS = {"<s>": "start of line", "<unk>": "unknown word"}


def _percent(probability: float) -> str:
    return "<0.1%" if probability < 0.0005 else f"{probability:.{int(probability < 0.0995)}%}"


def _token(token: str) -> str:
    """Write a marker such as `<number>` so that it does not pass for typed text."""
    is_marker = len(token) > 2 and token[0] == "<" and token[-1] == ">"
    return f"[{_MARKERS.get(token, token[1:-1])}]" if is_marker else token


_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.filters.update(percent=_percent, token=_token)
_TEMPLATES.globals.update(
    hints=hints,
    spacing_patterns=script_patterns(),
    max_slots=MAX_SLOTS,
    max_text=MAX_TEXT_CHARACTERS,
    max_word=MAX_CHOICE_CHARACTERS,
)


def render_page(site: Site) -> PageHtmlDocument:
    return ui.page_html(str(render_panel("page", site=site)))


def render_panel(name: str, **values: object) -> ui.HTML:
    return ui.HTML(_TEMPLATES.get_template(f"{name}.html").render(values))
