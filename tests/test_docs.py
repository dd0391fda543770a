"""Runs the `sh` and `python` blocks of the pages that a newcomer follows."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from nextword.cli import command_line

PROJECT = Path(__file__).parent.parent
PAGES = sorted([*PROJECT.glob("*.md"), *PROJECT.glob("docs/*.md"), *PROJECT.glob("starter/*.md")])


@pytest.mark.parametrize(
    ("page", "results"),
    [
        ("README.md", ["report.html", "mine.nextword"]),
        ("docs/tutorial.md", ["compare.png", "small.nextword", "site/app.py"]),
    ],
)
def test_the_examples_run(page, results, tmp_path):
    (tmp_path / "starter").symlink_to(PROJECT / "starter")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    blocks = re.findall(r"(?s)```(sh|python)\n(.*?)```", (PROJECT / page).read_text("utf-8"))
    for language, code in blocks:
        runner = ["sh", "-ec"] if language == "sh" else [sys.executable, "-c"]
        done = subprocess.run(
            [*runner, code], cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True
        )
        assert done.returncode == 0, code + done.stderr.decode()
    assert all((tmp_path / name).stat().st_size for name in results)


def test_the_commands_on_the_first_screen_lack_no_argument():
    first_screen = (PROJECT / "README.md").read_text("utf-8").partition("```")[0]
    commands = [line.split() for line in re.findall(r"`nextword ([^`]+)`", first_screen)]
    assert len(commands) > 3
    for name, *arguments in commands:
        typer.main.get_command(command_line([name])).commands[name].make_context(name, arguments)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], name
