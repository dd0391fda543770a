"""`nextword generate`."""

import itertools
from typing import Annotated

import typer

from nextword.cli.models import FilterOptions, ModelPath, open_predictor
from nextword.cli.options import with_option_groups

_DEFAULT_LINES = 10


@with_option_groups
def generate(
    prompt: Annotated[str, typer.Argument(help="How each line begins.", show_default=False)] = "",
    model: ModelPath = None,
    lines: Annotated[
        int | None, typer.Option("--lines", "-n", min=1, help="How many lines.", show_default="10")
    ] = None,
    words: Annotated[
        int | None, typer.Option(min=1, help="Stop at the line that reaches this many words.")
    ] = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same text.")] = 0,
    *,
    filtering: FilterOptions,
) -> None:
    """Sample text from a model."""
    predictor = open_predictor(model, filtering)
    from nextword.prediction import generation

    sampled = generation.generate(predictor, prompt=prompt, seed=seed)
    written = 0
    for line in itertools.islice(sampled, lines or (None if words else _DEFAULT_LINES)):
        print(line)
        written += line.count(" ") + 1
        if words and written >= words:
            break
