import subprocess
import sys
from pathlib import Path

import pytest

from nextword import NextwordError
from nextword.files import replacing


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    target = tmp_path / "model"
    target.write_bytes(b"old")
    with pytest.raises(NextwordError, match="No space left"), replacing(target) as file:
        file.write(b"half")
        raise OSError(28, "No space left on device")
    assert target.read_bytes() == b"old"
    assert list(tmp_path.iterdir()) == [target]


def test_what_a_killed_writer_left_goes_with_the_next_write(tmp_path):
    target = tmp_path / "model"
    killed = (
        "import os, sys; from nextword.files import replacing\n"
        "with replacing(sys.argv[1]): os._exit(9)"
    )
    subprocess.run([sys.executable, "-c", killed, target], check=False)
    assert len(list(tmp_path.iterdir())) == 1
    assert not target.exists()
    with replacing(target) as file:
        file.write(b"new")
    assert list(tmp_path.iterdir()) == [target]


@pytest.mark.parametrize("failing", [["replace"], ["replace", "rename"]])
def test_finished_work_outlives_a_failed_rename_and_the_next_run(tmp_path, monkeypatch, failing):
    def refuse(*_):
        raise PermissionError(13, "Access is denied")

    target = tmp_path / "m.nextword"
    target.write_bytes(b"old")
    with monkeypatch.context() as patch:
        for name in failing:
            patch.setattr(Path, name, refuse)
        with pytest.raises(NextwordError, match="denied") as error, replacing(target) as file:
            file.write(b"hours of work")
    assert target.read_bytes() == b"old"
    monkeypatch.setattr("psutil.pid_exists", lambda _: False)
    with replacing(target) as file:
        file.write(b"new")
    (kept,) = set(tmp_path.iterdir()) - {target}
    assert kept.read_bytes() == b"hours of work"
    assert str(kept) in str(error.value)


def test_a_name_of_the_greatest_length_can_be_written(tmp_path):
    with replacing(target := tmp_path / ("a" * 255)) as file:
        file.write(b"new")
    assert target.read_bytes() == b"new"


def test_a_private_file_stays_private(tmp_path):
    target = tmp_path / "model"
    target.touch(0o600)
    with replacing(target) as file:
        file.write(b"new")
    assert target.stat().st_mode & 0o777 == 0o600
