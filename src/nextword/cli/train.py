"""`nextword train`."""

from dataclasses import replace
from typing import Any

from nextword.cli.console import (
    describe_repairs,
    notify,
    notify_of_reading,
    print_facts,
    print_json,
    progress_bars,
)
from nextword.cli.evaluate import print_figures
from nextword.cli.info import model_facts
from nextword.cli.options import AsJson, with_option_groups
from nextword.options.arguments import TrainArguments

WORDS_TO_STAND_ALONE = 300_000


@with_option_groups
def train(arguments: TrainArguments, as_json: AsJson = False) -> None:
    """Train a model on text, on files from `nextword count`, or on both."""
    with progress_bars() as progress:
        from nextword.training.pipeline import run_training

        outcome = run_training(replace(arguments, progress=progress))

    notify_of_reading(outcome.notes)
    description = outcome.model.describe()
    if _is_too_small(description):
        notify(
            "This is too little text to know everyday English. To add the starter model's, run:\n"
            f"  {_command_with_starter(arguments)}"
        )
    if as_json:
        run = {"seconds": outcome.seconds, "repairs": outcome.repairs, "holdout": outcome.holdout}
        print_json(description | run)
        return
    facts = model_facts(description)
    if outcome.repairs:
        facts["Input"] = describe_repairs(outcome.repairs)
    facts["Time"] = f"{outcome.seconds:.1f} s"
    if arguments.holdout:
        lines = outcome.holdout["held_out_lines"] if outcome.holdout else 0
        facts["Held out"] = f"{lines:,} lines" if lines else "no words: the text is too short"
    print_facts(facts)
    if outcome.holdout:
        print()
        print_figures([outcome.holdout])


def _is_too_small(model: dict[str, Any]) -> bool:
    stands_alone = not model.keys() & {"base", "queries", "max_size"}
    is_small = model["trained_on"]["words"] < WORDS_TO_STAND_ALONE
    return stands_alone and is_small and model["language"] == "en"


def _command_with_starter(arguments: TrainArguments) -> str:
    from nextword.commands import as_arguments
    from nextword.shell import shell_command

    options = arguments.chosen()
    words = [*map(str, options.pop("inputs")), "-o", str(options.pop("output"))]
    for weight in options.pop("input_weight", None) or ():
        words += ["--input-weight", weight]
    return shell_command(["nextword", "train", *words, *as_arguments(options), "--base", "starter"])
