"""The arguments of each job that reads a corpus. They are listed from the last base class on."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Annotated

from nextword.files import Inputs, PathLike
from nextword.options.declaring import Help, OptionGroup
from nextword.options.model import HOLDOUT, ORDER, ModelOptions
from nextword.options.resources import MemoryOptions, ResourceOptions, RunOptions
from nextword.options.text import INPUTS, CleaningOptions, ReadingOptions


def _output(what: str, default: str | bool = False) -> Help:
    return Help(f"The {what} to write.", "--output", "-o", show_default=default)


@dataclass(frozen=True)
class CorpusArguments(CleaningOptions, ReadingOptions):
    inputs: Annotated[Inputs, INPUTS]


@dataclass(frozen=True)
class TrainArguments(ResourceOptions, CorpusArguments, ModelOptions):
    output: Annotated[PathLike, _output("model file")]
    _: KW_ONLY
    queries: Annotated[bool, Help("The lines are searches: make a model for a search box.")] = False
    input_weight: Annotated[
        Mapping[PathLike, int] | Sequence[str],
        Help("Count an input's lines N times; repeat it.", parse_as=list[str], metavar="INPUT=N"),
    ] = ()


@dataclass(frozen=True)
class LibraryTrainArguments(TrainArguments):
    """In Python a model is of use without a file."""

    output: PathLike | None = None  # type: ignore[assignment]


@dataclass(frozen=True)
class CountArguments(ResourceOptions, CorpusArguments):
    output: Annotated[PathLike, _output("count file")]
    _: KW_ONLY
    order: Annotated[int, ORDER] = ModelOptions.order
    ranker: Annotated[bool, Help("Also keep a sample of lines, for the ranker to learn on.")] = True


@dataclass(frozen=True)
class CleanArguments(CorpusArguments):
    output: Annotated[PathLike | None, _output("file", "standard output")] = None
    _: KW_ONLY
    gap: Annotated[
        str, Help("Stands for removed words; '' joins the others.", show_default="a line break")
    ] = "\n"
    tokens: Annotated[bool, Help("Write the tokens that a model sees, between spaces.")] = False
    stem: Annotated[bool, Help("Write each word's stem, in small letters.")] = False
    holdout: Annotated[float, HOLDOUT] = ModelOptions.holdout
    holdout_output: Annotated[PathLike | None, Help("The file for the lines set aside.")] = None


@dataclass(frozen=True, kw_only=True)
class ExploreOptions(OptionGroup):
    tables: Annotated[PathLike | None, Help("Write CSV tables of counts.", metavar="DIR")] = None
    table_rows: Annotated[int, Help("The most rows in each table of n-grams.")] = 100_000
    branch: Annotated[
        str | Sequence[str] | None,
        Help(
            "Draw what follows these.", parse_as=list[str], metavar="WORDS", show_default="he,she"
        ),
    ] = None
    show_profanity: Annotated[bool, Help("Do not mask offensive words.")] = False


@dataclass(frozen=True)
class ExploreArguments(MemoryOptions, CorpusArguments, ExploreOptions):
    output: Annotated[
        PathLike | None, _output("HTML file", "report.html, unless --json or --tables is given")
    ] = None


@dataclass(frozen=True)
class ExperimentArguments(RunOptions, CorpusArguments, ModelOptions):
    """A field with `init=False` withdraws an option of `train`, and tells the caller why."""

    chart: Annotated[
        PathLike | None,
        _output(".png, .svg or .pdf chart", "the command's name with .png, unless --json"),
    ] = None
    _: KW_ONLY
    test_words: Annotated[int, Help("Test on about this many words.")] = 50_000
    base: None = field(init=False, metadata={"why": "It judges models of the text alone."})
    holdout: float = field(init=False, metadata={"why": "To set more aside, give test_words."})


@dataclass(frozen=True, kw_only=True)
class CompareArguments(ExperimentArguments):
    neural: bool | PathLike = False
    method: str = field(init=False, metadata={"why": "It tries every method."})


@dataclass(frozen=True, kw_only=True)
class TuneArguments(ExperimentArguments):
    orders: Annotated[
        Sequence[int], Help("An order to try; repeat it.", "--order", parse_as=list[int])
    ] = (2, 3, 4, 5)
    prunings: Annotated[
        Sequence[int | str | Sequence[int]],
        Help(
            "Counts to try; repeat it.",
            "--prune",
            parse_as=list[str],
            show_default="0; 0,0,1; 0,1,2",
        ),
    ] = ("0", "0,0,1", "0,1,2")
    folds: Annotated[int, Help("The parts that take turns as the test.")] = 5
    max_words: Annotated[int, Help("Tune on a sample of this many words.")] = 3_000_000
    order: int = field(init=False, metadata={"why": "It takes `orders` to choose from."})
    deep: bool = field(init=False, metadata={"why": "It tunes the n-grams alone."})
    effort: float = field(init=False, metadata={"why": "It tunes the n-grams alone."})
    prune: None = field(init=False, metadata={"why": "It takes `prunings` to choose from."})
