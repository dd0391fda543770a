"""The Choices panel, which ranks a visitor's own list of words or phrases."""

import re

from shiny import Inputs, Session, reactive, render, req, ui

from nextword.errors import NextwordError
from nextword.web.limits import MAX_CHOICE_CHARACTERS, MAX_CHOICES, MAX_TEXT_CHARACTERS
from nextword.web.page import render_panel
from nextword.web.schemas import RankQuery
from nextword.web.site import Site

_COMMA_OUTSIDE_NUMBERS = re.compile(r"(?<!\d),|,(?!\d)")


def split_choices(listed: str) -> list[str]:
    """Return a choice for each line, or the parts between the commas of a single line."""
    parts = listed.strip().splitlines()
    if len(parts) == 1:
        parts = _COMMA_OUTSIDE_NUMBERS.split(listed)
    choices = [choice for part in parts if (choice := part.strip().removesuffix(","))]
    if len(choices) > MAX_CHOICES:
        raise NextwordError(f"That is {len(choices):,} choices. Give at most {MAX_CHOICES}.")
    if any(len(choice) > MAX_CHOICE_CHARACTERS for choice in choices):
        raise NextwordError(f"Shorten each choice to at most {MAX_CHOICE_CHARACTERS} characters.")
    return choices


def show_ranking(site: Site, inputs: Inputs, session: Session) -> None:
    # A task, because Shiny makes every visitor wait for an output that is being worked out.
    @reactive.extended_task
    async def rank(model: str, text: str, listed: str) -> ui.HTML:
        try:
            query = RankQuery(text=text[-MAX_TEXT_CHARACTERS:], choices=split_choices(listed))
            ranked = await site.ask(model, lambda chosen: chosen.rank(query.text, query.choices))
        except NextwordError as error:
            return render_panel("ranking", ranked=[], fault=str(error))
        return render_panel("ranking", ranked=ranked, fault="")

    @reactive.effect
    def _() -> None:
        req(not session.clientdata.output_hidden("ranking"))
        rank.cancel()
        rank.invoke(inputs.model(), inputs.opening(), inputs.choices())

    @render.ui
    def ranking() -> ui.HTML:
        return rank.result()
