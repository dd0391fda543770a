"""Calls from the page to its Shiny session: checked, and answered or refused in plain words."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

from pydantic import ValidationError
from shiny import Session
from shiny.types import SafeException

from nextword.errors import NextwordError
from nextword.web.schemas import Message, describe_faults

Sent = TypeVar("Sent", bound=Message)


def answer_calls(
    session: Session, name: str, shape: type[Sent], handle: Callable[[Sent], Any]
) -> None:
    async def checked(message: object) -> Any:
        try:
            answer = handle(shape.model_validate(message))
            return await answer if inspect.isawaitable(answer) else answer
        except ValidationError as error:
            raise SafeException(describe_faults(error.errors())) from None
        except NextwordError as error:
            raise SafeException(str(error)) from None

    session.set_message_handler(name, checked)
