import shlex
import sys

import pytest

from nextword import shell
from nextword.shell import shell_command


@pytest.fixture
def on_windows(monkeypatch):
    def quote(argument, parent):
        with monkeypatch.context() as patch:
            patch.setattr(sys, "platform", "win32")
            patch.setattr(shell, "_parent_shell", lambda: parent)
            return shell_command([argument])

    return quote


@pytest.mark.parametrize("parent", ["cmd", "powershell", "bash"])
def test_windows_shells_get_the_same_line_for_ordinary_names(on_windows, parent):
    for plain in ("--order", "0.5", "päivä/a.txt"):
        assert on_windows(plain, parent) == plain
    for name in ("my file.txt", r"C:\texts\a.txt", "*.txt", "Ann's", "a&b", "a,b", "5%", ""):
        assert on_windows(name, parent) == f'"{name}"'


@pytest.mark.parametrize(
    ("parent", "argument", "quoted"),
    [
        ("cmd", "my texts\\", r'"my texts\\"'),
        ("cmd", "a%PATH%b", '"a"^%"PATH"^%"b"'),
        ("cmd", 'the "text" column', '"the ""text"" column"'),
        ("powershell", "Ann's $5.txt", "'Ann''s $5.txt'"),
        ("pwsh", "Ann’s `a`.txt", "'Ann’’s `a`.txt'"),
        ("bash", "$5.txt", "'$5.txt'"),
    ],
)
def test_what_a_windows_shell_would_expand_stays_text(on_windows, parent, argument, quoted):
    assert on_windows(argument, parent) == quoted


@pytest.mark.skipif(sys.platform == "win32", reason="It needs a POSIX shell's rules.")
def test_a_posix_shell_reads_the_same_arguments():
    arguments = ["train", "Ann's $5.txt", "*.txt", "", "~"]
    assert shlex.split(shell_command(arguments)) == arguments
