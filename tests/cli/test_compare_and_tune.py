import json
import shlex
from pathlib import Path

import pytest
from reference import zipf_lines

QUICK_TUNE = ("tune", "text.txt", "--order", 2, "--prune", 0, "--folds", 2, "--test-words", 60)


@pytest.fixture(autouse=True)
def text(command):
    Path("text.txt").write_text("\n".join(zipf_lines(80, 20)))


def test_compare_prints_a_table_and_draws_a_chart(command):
    result = command("compare", "text.txt")
    assert result.status == 0
    rows = {line.split()[0]: line.split() for line in result.out.splitlines() if line}
    perplexities = rows["katz"][-4], rows["stupid-backoff"][-4]
    assert float(perplexities[0]) > 1
    assert perplexities[1] == "-"
    assert Path("compare.png").read_bytes().startswith(b"\x89PNG")


def test_tune_ends_with_a_command_that_runs_and_may_redraw_its_chart(command):
    for _ in range(2):
        result = command(*QUICK_TUNE)
        assert result.status == 0
    assert command(*shlex.split(result.out.splitlines()[-1])[1:]).status == 0
    assert json.loads(command("info", "model.nextword", "--json").out)["order"] == 2


def test_a_picture_that_has_the_usual_name_is_left_alone(command):
    Path("tune.png").write_bytes(b"\x89PNG of the user's")
    assert "left as it is" in command(*QUICK_TUNE).status
    assert json.loads(command(*QUICK_TUNE, "--json").out)["best"]["order"] == 2
    assert Path("tune.png").read_bytes() == b"\x89PNG of the user's"
