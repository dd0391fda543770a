import shlex
from pathlib import Path


def test_small_english_text_gets_the_command_with_a_base(command, everyday_path):
    Path("my replies.txt").write_text("Please restart the Zorvik gateway.\n")
    given = ["train", "my replies.txt", "-o", "m.nextword", "--input-weight", "my replies.txt=2"]
    told = command(*given, "--lang", "en").err
    expected = ["nextword", *given, "--lang", "en", "--base", "starter"]
    assert shlex.split(told.splitlines()[-1]) == expected
    assert "--base" not in command(*given, "--lang", "de").err

    on_base = command(*expected[1:-1], everyday_path)
    assert "--base" not in on_base.err
    assert "everyday.nextword, mixed by weights" in on_base.out
