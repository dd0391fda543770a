import io
import sys
from typing import NamedTuple

import pytest

from nextword.cli import main


class Result(NamedTuple):
    status: object
    """0, or the message with which the process would fail."""
    out: str
    err: str


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    """Run the command line in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "argv", ["nextword", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        with pytest.raises(SystemExit) as ending:
            main()
        return Result(ending.value.code, *capsys.readouterr())

    return run
