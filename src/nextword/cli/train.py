"""`nextword train`."""

from dataclasses import replace

from nextword.cli.console import (
    describe_repairs,
    notify_of_reading,
    print_facts,
    print_json,
    progress_bars,
)
from nextword.cli.evaluate import print_figures
from nextword.cli.info import model_facts
from nextword.cli.options import AsJson, with_option_groups
from nextword.options.arguments import TrainArguments


@with_option_groups
def train(arguments: TrainArguments, as_json: AsJson = False) -> None:
    """Train a model on text, on files from `nextword count`, or on both."""
    with progress_bars() as progress:
        from nextword.training.pipeline import run_training

        outcome = run_training(replace(arguments, progress=progress))

    notify_of_reading(outcome.notes)
    description = outcome.model.describe()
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
