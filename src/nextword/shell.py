"""Quoting a printed command, so that the user can paste it into their own shell."""

import re
import shlex
import sys
from collections.abc import Iterable

_PLAIN = re.compile(r"[\w./:=+-]+")
# PowerShell takes curly quotes for straight ones.
_SPECIAL_IN_DOUBLE_QUOTES = re.compile(r'["“”„$`!]|%.*%|\\\\|\\$')
_SINGLE_QUOTE = re.compile("['‘’‚‛]")


def shell_command(arguments: Iterable[str]) -> str:
    """Join arguments into a line from which the shell reads the same arguments."""
    if sys.platform == "win32":
        return " ".join(map(_quote_on_windows, arguments))
    return shlex.join(arguments)


def _quote_on_windows(argument: str) -> str:
    """Prefer what cmd, PowerShell and Git Bash read alike, since a report outlives its shell."""
    if _PLAIN.fullmatch(argument):
        return argument
    if not _SPECIAL_IN_DOUBLE_QUOTES.search(argument):
        return f'"{argument}"'
    match _parent_shell():
        case "cmd":
            # cmd expands %NAME% even inside quotes, and its escape works only outside them.
            return "^%".join(map(_quote_for_cmd, argument.split("%")))
        case "powershell" | "pwsh":
            return "'" + _SINGLE_QUOTE.sub(r"\g<0>\g<0>", argument) + "'"
        case _:
            return shlex.quote(argument)


def _quote_for_cmd(text: str) -> str:
    # A program halves the backslashes that stand before a quote, and reads "" as one quote.
    return '"' + re.sub(r'(\\+)(?="|$)', r"\1\1", text).replace('"', '""') + '"'


def _parent_shell() -> str:
    import shellingham

    try:
        return shellingham.detect_shell()[0]
    except shellingham.ShellDetectionFailure:  # As in a notebook, whose `!` runs cmd.
        return "cmd"
