"""Where the words of a word cloud go."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import matplotlib
import numpy as np
from PIL import ImageFont
from wordcloud import WordCloud

from nextword.exploration.frequencies import Figures

WIDTH, HEIGHT = 420, 230

_FONT = str(Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf"))
_LARGEST, _SMALLEST = 50, 9


class Placed(NamedTuple):
    text: str
    x: int
    y: int
    size: int
    width: int
    """The page stretches the word to this, so that the reader's font cannot make words collide."""


def lay_out_cloud(entries: Sequence[Figures]) -> list[Placed]:
    if not entries:
        return []
    ys, xs = np.ogrid[-1 : 1 : HEIGHT * 1j, -1 : 1 : WIDTH * 1j]
    cloud = WordCloud(
        font_path=_FONT,
        mask=np.where(xs**2 + ys**2 > 1.15, 255, 0),
        prefer_horizontal=1,
        max_font_size=_LARGEST,
        min_font_size=_SMALLEST,
        margin=6,
        color_func=lambda *_, **__: "",
        random_state=0,
    )
    # Masking can make two words look the same. The more frequent one stays.
    cloud.generate_from_frequencies({entry["text"]: entry["count"] for entry in entries[::-1]})
    placed = []
    for (text, _), size, (y, x), *_ in cloud.layout_:
        _, rise, width, _ = ImageFont.truetype(_FONT, size).getbbox(text, anchor="ls")
        placed.append(Placed(text, int(x), int(y - rise), size, int(width)))
    return placed
