"""The options of commands that open a model."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from nextword.cli.console import start_numba
from nextword.options.declaring import Help, OptionGroup

if TYPE_CHECKING:
    from nextword.prediction.predictor import Predictor

ModelPath = Annotated[
    Path | None,
    typer.Option("--model", "-m", help="The model file.", show_default="the starter model"),
]


@dataclass(frozen=True, kw_only=True)
class FilterOptions(OptionGroup):
    allow_offensive: Annotated[bool, Help("Offer profanity and slurs too.")] = False
    block: Annotated[Path | None, Help("Words and phrases never to offer.", metavar="FILE")] = None
    allow: Annotated[Path | None, Help("Those to offer though offensive.", metavar="FILE")] = None

    def for_load(self) -> dict[str, Any]:
        from nextword.candidates.user_lists import read_entries

        # Read here rather than by `load`, so that a bundle carries the entries and not a path.
        lists = {"block": read_entries(self.block or ()), "allow": read_entries(self.allow or ())}
        return {"allow_offensive": self.allow_offensive, **lists}


@dataclass(frozen=True, kw_only=True)
class NeuralOptions(OptionGroup):
    neural: Annotated[bool, Help("Mix in a pretrained model, downloaded once: slower, better.")] = (
        False
    )
    neural_model: Annotated[
        str | None, Help("--neural with this model: a hub name or a folder.", metavar="NAME")
    ] = None


@dataclass(frozen=True, kw_only=True)
class OpeningOptions(NeuralOptions, FilterOptions):
    def for_load(self) -> dict[str, Any]:
        return {"neural": self.neural_model or self.neural} | super().for_load()


def open_predictor(model: Path | None, options: FilterOptions | None = None) -> "Predictor":
    start_numba()
    from nextword.prediction.predictor import load

    return load(model, **options.for_load() if options else {})
