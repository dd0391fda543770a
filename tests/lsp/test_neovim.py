import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

SCRIPT = Path(__file__).with_name("neovim.lua")


@pytest.mark.skipif(not shutil.which("nvim"), reason="Neovim is not installed")
def test_neovim_completes_corrects_and_teaches_what_was_typed(everyday, server_command, tmp_path):
    (tmp_path / "a.py").write_text('house = "😀"  # water 😀 \n', "utf-8")
    variables = {f"XDG_{name}_HOME": str(tmp_path) for name in ("CACHE", "DATA", "STATE")}
    # The server gets the real cache folder back, with its compiled code.
    cache = f"XDG_CACHE_HOME={os.environ.get('XDG_CACHE_HOME', '')}"
    variables["SERVER"] = json.dumps(["env", cache, *server_command, "--personal", "me.db"])
    done = subprocess.run(
        ["nvim", "--headless", "--clean", "-n", "a.py", "-c", f"luafile {SCRIPT}", "-c", "qa!"],
        cwd=tmp_path,
        env=os.environ | variables,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.stdout, done.stderr
    line, completions_in_code = json.loads(done.stdout)
    assert line == 'house = "😀"  # water 😀 see you tomorrow dinner 😀 I went to the'
    assert completions_in_code == 0
    with everyday.session(tmp_path / "me.db") as session:
        assert {entry.word for entry in session.words()} == {"see", "you", "tomorrow"}
