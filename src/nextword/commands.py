"""Writing options as they are typed, for advice and for messages."""

import os
from collections.abc import Mapping
from typing import Any

from nextword.corpus import Corpus, Inputs
from nextword.shell import shell_command


def as_arguments(options: Mapping[str, Any]) -> list[str]:
    arguments = []
    for name, value in options.items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            arguments.append(f"--{flag}" if value else f"--no-{flag}")
        elif value is not None:
            arguments += [f"--{flag}", str(value)]
    return arguments


def train_command(inputs: Inputs, corpus: Corpus, options: Mapping[str, Any]) -> str:
    """Return the shell command that trains on `corpus`, which was opened from `inputs`."""
    arguments = [*_names(inputs, corpus), "-o", "model.nextword", *as_arguments(options)]
    return shell_command(["nextword", "train", *arguments])


def _names(inputs: Inputs, corpus: Corpus) -> list[str]:
    if any(source.is_from_python for source in corpus.sources):
        return ["YOUR_TEXT.txt"]
    if isinstance(inputs, str | os.PathLike):
        inputs = [inputs]
    if isinstance(inputs, list | tuple):
        names = [os.fspath(name) for name in inputs]
    else:  # An iterator of paths is used up by now.
        names = [source.name for source in corpus.sources]
    return [f"./{name}" if name.startswith("-") and name != "-" else name for name in names]
