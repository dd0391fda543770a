"""Turning the dataclasses of `nextword.options` into a command's flags."""

import functools
import inspect
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from types import NoneType
from typing import Annotated, Any, get_args, get_origin

import typer

from nextword.options.declaring import Help, OptionGroup, set_parameters
from nextword.options.text import INPUTS

InputPaths = Annotated[list[str], typer.Argument(**INPUTS.settings)]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Replace each parameter that is an `OptionGroup` by a flag for each field with `Help`."""
    groups, shown = {}, []
    for name, parameter in inspect.signature(command).parameters.items():
        group = parameter.annotation
        if isinstance(group, type) and issubclass(group, OptionGroup):
            flags = list(_flags(group))
            groups[name] = group, {flag.name for flag in flags}
            shown += flags
        else:
            shown.append(parameter)

    @functools.wraps(command)
    def run(**values: Any) -> None:
        for name, (group, names) in groups.items():
            values[name] = group(**{field: values.pop(field) for field in names & values.keys()})
        command(**values)

    set_parameters(run, [one.replace(kind=one.KEYWORD_ONLY) for one in shown])
    return run


def _flags(group: type[OptionGroup]) -> Iterator[inspect.Parameter]:
    for name, field in inspect.signature(group).parameters.items():
        if get_origin(field.annotation) is Annotated:
            yield field.replace(
                annotation=_for_typer(name, field.default, *get_args(field.annotation))
            )


def _for_typer(name: str, default: Any, kind: Any, help: Help) -> Any:
    if help is INPUTS:
        return InputPaths
    kinds = set(get_args(kind) or [kind]) - {NoneType}
    kind = Path if os.PathLike[str] in kinds else str if len(kinds) > 1 else kinds.pop()
    # Naming the flag keeps Typer from adding --no-... for what is off anyway.
    flags = help.flags or [f"--{name.replace('_', '-')}"] * (default is False)
    return Annotated[help.parse_as or kind, typer.Option(*flags, **help.settings)]
