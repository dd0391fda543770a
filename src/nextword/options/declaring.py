"""How a dataclass of options becomes a function's keywords. `cli/options.py` makes its flags."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields
from numbers import Integral
from typing import Annotated, Any, ParamSpec, Self, TypeVar, get_origin

from nextword.errors import NextwordError

Keywords = ParamSpec("Keywords")
Arguments = TypeVar("Arguments")
Result = TypeVar("Result")


class Help:
    """Puts a field on the command line. `settings` are those of `typer.Option`.

    `parse_as` is the type that the flag takes, where the field's own type does not tell it.
    """

    def __init__(self, text: str, *flags: str, parse_as: Any = None, **settings: Any) -> None:
        self.flags, self.parse_as, self.settings = flags, parse_as, {"help": text, **settings}


@dataclass(frozen=True)
class OptionGroup:
    @classmethod
    def of(cls, arguments: "OptionGroup") -> Self:
        """Return this group's share of a function's arguments."""
        names = {field.name for field in fields(cls)}
        return cls(**{name: value for name, value in vars(arguments).items() if name in names})

    def chosen(self) -> dict[str, Any]:
        """Return the options that differ from their defaults."""
        values = ((field, getattr(self, field.name)) for field in fields(self))
        return {field.name: value for field, value in values if value != field.default}


def takes(
    declared: Callable[Keywords, Arguments],
) -> Callable[[Callable[[Arguments], Result]], Callable[Keywords, Result]]:
    """Make a function of one dataclass take its fields, for callers, `help()` and type checkers."""
    declarations = vars(declared)["__dataclass_fields__"]
    parameters = [
        one.replace(annotation=one.annotation.__origin__)
        if get_origin(one.annotation) is Annotated
        else one
        for one in inspect.signature(declared).parameters.values()
    ]

    def decorate(function: Callable[[Arguments], Result]) -> Callable[Keywords, Result]:
        @functools.wraps(function)
        def call(*args: Keywords.args, **keywords: Keywords.kwargs) -> Result:
            for name in sorted(keywords.keys() - {one.name for one in parameters}):
                why = declarations[name].metadata["why"] if name in declarations else ""
                raise NextwordError(f"{function.__name__}() has no option {name!r}. {why}".strip())
            return function(declared(*args, **keywords))

        set_parameters(call, parameters)
        return call

    return decorate


def set_parameters(function: Any, parameters: list[inspect.Parameter]) -> None:
    signature = function.__signature__ = inspect.signature(function).replace(parameters=parameters)
    function.__annotations__ = {one.name: one.annotation for one in parameters}
    function.__annotations__["return"] = signature.return_annotation


def check_whole(name: str, value: object, least: int, most: int = 2**32 - 1) -> None:
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        raise NextwordError(
            f"The {name} must be a whole number from {least} to {most:,}, not {value!r}."
        )
