"""The colours of the data and the charts, and what each becomes on a dark page."""

import re

from nextword.exploration.frequencies import Figures

# Told apart with the common kinds of colour blindness too.
_SOURCES = {
    "#1590c8": "#56b4e9", "#d55e00": "#f58a3c", "#009e73": "#2fc79c", "#b5568f": "#e08fc0",
    "#c28a00": "#e6c14a", "#8c5a3c": "#c59a7d", "#6a4fb0": "#ab93f0", "#7f7f7f": "#aaaaaa",
}  # fmt: skip
_ORDERS = {
    "#14213d": "#e8ecf4", "#3a5fa8": "#7fa3ec", "#2a9d8f": "#45c4b4", "#d9a521": "#e9bd4c",
    "#e76f51": "#f28c73",
}  # fmt: skip

SOURCE_COLOURS, ORDER_COLOURS = tuple(_SOURCES), tuple(_ORDERS)
ALL_COLOUR, AXIS_COLOUR, LABEL_COLOUR, GRID_COLOUR = "#28469b", "#9aa3ad", "#525c68", "#e9ecef"

DARK = _SOURCES | _ORDERS
DARK |= {
    ALL_COLOUR: "#a5bcff",
    AXIS_COLOUR: "#66707c",
    LABEL_COLOUR: "#aab3be",
    GRID_COLOUR: "#2a313b",
}

_ANY_COLOUR = re.compile("|".join(DARK))


def coloured(figures: Figures) -> tuple[list[Figures], Figures, list[Figures]]:
    """Return the sources, the whole, and all of those that differ, each with its `colour`."""
    several = len(figures["sources"]) > 1
    colours = zip(figures["sources"], SOURCE_COLOURS if several else [ALL_COLOUR], strict=False)
    sources = [source | {"colour": colour} for source, colour in colours]
    whole = figures["all"] | {"colour": ALL_COLOUR}
    return sources, whole, [whole, *sources] if several else sources


def darken(svg: str) -> str:
    return _ANY_COLOUR.sub(lambda colour: DARK[colour[0]], svg)


def css_variable(colour: str) -> str:
    """Return the name under which the page's styles hold a colour, light or dark."""
    return f"--colour-{colour.removeprefix('#')}"
