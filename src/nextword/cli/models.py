"""The options of commands that open a model."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from nextword.cli.console import start_numba

if TYPE_CHECKING:
    from nextword.prediction.predictor import Predictor

ModelPath = Annotated[
    Path | None,
    typer.Option("--model", "-m", help="The model file.", show_default="the starter model"),
]
AllowOffensive = Annotated[
    bool, typer.Option("--allow-offensive", help="Offer profanity and slurs too.")
]
BlockList = Annotated[
    Path | None, typer.Option("--block", metavar="FILE", help="Words and phrases never to offer.")
]
AllowList = Annotated[
    Path | None,
    typer.Option("--allow", metavar="FILE", help="Words and phrases to offer though offensive."),
]
Neural = Annotated[
    bool,
    typer.Option("--neural", help="Mix in a pretrained model, downloaded once: slower, better."),
]
NeuralModel = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="--neural with this model: a hub name or a folder."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def open_predictor(
    model: Path | None,
    allow_offensive: bool = False,
    block: Path | None = None,
    allow: Path | None = None,
    neural: bool | str = False,
) -> "Predictor":
    start_numba()
    from nextword.prediction.predictor import load

    return load(model, **load_options(allow_offensive, block, allow, neural))


def load_options(
    allow_offensive: bool, block: Path | None, allow: Path | None, neural: bool | str
) -> dict[str, Any]:
    from nextword.candidates.user_lists import read_entries

    # Read here rather than by `load`, so that a bundle carries the entries and not a path.
    lists = {"block": read_entries(block or ()), "allow": read_entries(allow or ())}
    return {"neural": neural, "allow_offensive": allow_offensive, **lists}
