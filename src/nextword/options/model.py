"""What can be chosen about a model."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated

from nextword.files import PathLike
from nextword.options.declaring import Help, OptionGroup

ORDER = Help("The longest n-grams, from 1 to 6.")
BITS = Help("The width of stored values: 8, 16 or 32.")
HOLDOUT = Help("Set this share of the lines aside, for testing.")
_PRUNE = Help(
    "For each order, drop n-grams seen this often or less; 0 keeps all.",
    metavar="COUNTS",
    show_default="0,0,1 from 3M words on, else 0",
)
_BASE = Help("Build on this model's language: a file, or starter.", parse_as=str, metavar="MODEL")
_parameter = partial(Help, rich_help_panel="Method parameters")


@dataclass(frozen=True, kw_only=True)
class ModelOptions(OptionGroup):
    base: Annotated[PathLike | None, _BASE] = None
    order: Annotated[int, ORDER] = 5
    method: Annotated[str, Help("kneser-ney, katz, stupid-backoff, interpolation or backoff.")] = (
        "kneser-ney"
    )
    discount: Annotated[
        float | None, _parameter("kneser-ney: one for all counts.", show_default="three, estimated")
    ] = None
    cutoff: Annotated[
        int | None, _parameter("katz: the highest count to discount.", show_default="5")
    ] = None
    alpha: Annotated[
        float | None, _parameter("stupid-backoff: the factor for each step.", show_default="0.4")
    ] = None
    weight: Annotated[
        float | None,
        _parameter("interpolation: the longer context's share.", show_default="cross-validated"),
    ] = None
    prune: Annotated[int | str | Sequence[int] | None, _PRUNE] = None
    min_count: Annotated[int, Help("Keep words seen at least this often.")] = 1
    vocabulary_size: Annotated[int | None, Help("Keep only so many words, the commonest.")] = None
    coverage: Annotated[float, Help("Keep the fewest words that cover this share of text.")] = 1.0
    bits: Annotated[int, BITS] = 8
    max_size: Annotated[
        int | str | None, Help("Make the best model of a size such as 5MB.", metavar="SIZE")
    ] = None
    ranker: Annotated[bool, Help("Also learn to reorder the best words by the whole line.")] = True
    deep: Annotated[bool, Help("Also train a small neural model: slower, better.")] = False
    effort: Annotated[float, Help("With --deep: 2 trains twice as long, 0.5 half as long.")] = 1.0
    holdout: Annotated[float, HOLDOUT] = 0.0
