import gc
import importlib
import os
import shutil
import subprocess
import sys

import numba
import numpy as np
import pytest

from nextword.kernel_cache import expect_from
from nextword.kernels import kernel

SOURCES = {
    "values": """
import enum
from typing import NamedTuple
import numpy as np
OFFSET = 1
BY_ATTRIBUTE = 2
TABLE = np.array([3, 0])
NESTED = ((4, 0), (0, 0))
class Level(enum.IntEnum):
    HIGH = 5
class Pair(NamedTuple):
    left: int
    right: int
""",
    "callee": """
from nextword.kernels import inner_kernel
from values import OFFSET
@inner_kernel
def deepest(x, step=6):
    return x + 7 + step + OFFSET
@inner_kernel
def middle(x):
    return deepest(x)
""",
    "caller": """
from nextword.kernels import kernel
import values
from callee import middle
from values import NESTED, TABLE, Level, Pair
@kernel
def total(pair):
    constants = values.BY_ATTRIBUTE + TABLE[0] + NESTED[0][0] + Level.HIGH.value
    return middle(pair.left) + constants + 8
def run():
    return total(Pair(left=9, right=109))
""",
}
TOTAL = sum(range(10))


@pytest.fixture
def program(tmp_path, monkeypatch):
    """The folder of a small program with kernels, which has a cache of its own."""
    folder = tmp_path / "program"
    folder.mkdir()
    for name, source in SOURCES.items():
        (folder / f"{name}.py").write_text(source)
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr("nextword.kernel_cache._folders", lambda: [tmp_path / "cache"])
    yield folder
    for name in SOURCES:
        sys.modules.pop(name, None)


def import_afresh():
    for name in SOURCES:
        sys.modules.pop(name, None)
    return importlib.import_module("caller")


def run():
    """Return the program's result, and whether its kernel had to be compiled."""
    caller = import_afresh()
    return caller.run(), bool(caller.total.stats.cache_misses)


@pytest.mark.parametrize(
    ("module", "old", "new"),
    [
        ("caller", "+ 8", "+ 108"),
        ("callee", "+ 7", "+ 107"),
        ("callee", "step=6", "step=106"),
        ("values", "OFFSET = 1", "OFFSET = 101"),
        ("values", "ATTRIBUTE = 2", "ATTRIBUTE = 102"),
        ("values", "[3, 0]", "[103, 0]"),
        ("values", "(4, 0)", "(104, 0)"),
        ("values", "HIGH = 5", "HIGH = 105"),
        ("values", "left: int\n    right: int", "right: int\n    left: int"),
    ],
)
def test_a_changed_kernel_is_never_served_stale(program, module, old, new):
    assert [run(), run()] == [(TOTAL, True), (TOTAL, False)]
    (program / f"{module}.py").write_text(SOURCES[module].replace(old, new))
    # With its fields swapped, stale code would read `right`, which is 100 more.
    expected = TOTAL if "left" in old else TOTAL + 100
    assert [run(), run()] == [(expected, True), (expected, False)]


def test_a_constant_that_is_patched_at_run_time_does_not_reach_other_runs(program):
    caller = import_afresh()
    caller.run()
    sys.modules["callee"].OFFSET += 100
    floats = {"left": 9.0, "right": 0.0}
    assert caller.total(caller.Pair(**floats)) == TOTAL + 100
    caller = import_afresh()
    assert caller.total(caller.Pair(**floats)) == TOTAL


@pytest.mark.parametrize(
    "spoil",
    [
        lambda content: b"",
        lambda content: content[: len(content) // 2],
        lambda content: bytes(len(content)),
        lambda content: content[:1000] + bytes(2000) + content[3000:],
    ],
    ids=["empty", "truncated", "zeroed", "partly zeroed"],
)
def test_a_damaged_file_is_compiled_again(program, tmp_path, spoil):
    run()
    for path in (tmp_path / "cache").iterdir():
        path.write_bytes(spoil(path.read_bytes()))
    assert [run(), run()] == [(TOTAL, True), (TOTAL, False)]


def test_a_cache_that_cannot_be_written_only_costs_time(program, tmp_path):
    (tmp_path / "cache").write_text("a file, not a folder")
    assert [run(), run()] == [(TOTAL, True), (TOTAL, True)]


def test_a_new_process_runs_cached_code_without_the_compiler(tmp_path):
    (tmp_path / "busy.py").write_text("""
import sys
import numpy as np
from nextword.kernels import kernel
@kernel
def busy(values, word):
    return values.copy()[-1], hash(word) != 0
print(*busy(np.arange(7), "word"), "numba.np.linalg" in sys.modules)
""")
    command = [sys.executable, tmp_path / "busy.py"]
    printed = [subprocess.check_output(command, env=own_cache(tmp_path)).split() for _ in range(2)]
    assert printed == [[b"6", b"True", b"True"], [b"6", b"True", b"False"]]


def own_cache(folder):
    return os.environ | {"NEXTWORD_CACHE": str(folder), "NUMBA_CACHE_DIR": ""}


def test_a_copy_elsewhere_with_other_comments_needs_no_compiling(program, tmp_path):
    copy = shutil.copytree(program, tmp_path / "copy")
    (copy / "callee.py").write_text(f"# A comment.\n{SOURCES['callee']}")
    script = "import caller; print(caller.run(), len(caller.total.stats.cache_misses))"
    environment = own_cache(tmp_path)
    printed = [
        subprocess.check_output([sys.executable, "-c", script], cwd=folder, env=environment).split()
        for folder in (program, copy)
    ]
    assert printed == [[b"45", b"1"], [b"45", b"0"]]


def test_a_kernel_that_another_process_fails_to_bring_is_compiled_here(program):
    caller = importlib.import_module("caller")
    with subprocess.Popen([sys.executable, "-c", "raise SystemExit(1)"]) as process:
        expect_from(process, caller.total)
        assert (caller.run(), process.returncode) == (TOTAL, 1)


def test_a_second_process_compiles_the_ranker_for_the_first_prediction(tmp_path):
    (tmp_path / "numpy.py").write_text("raise SystemExit('A file of the user was imported.')")
    script = """
import nextword
from nextword.prediction import precompiling
precompiling._has_room_for_a_process = lambda: True
print(nextword.load().predict("I would like")[0].word)
for kernel in (precompiling.deep_shortlist, precompiling.reorder):
    stats = kernel.__wrapped__.stats
    print(len(stats.cache_hits), len(stats.cache_misses))
"""
    command, environment = [sys.executable, "-P", "-c", script], own_cache(tmp_path / "cache")
    printed = subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)
    assert printed.splitlines() == ["to", "1 0", "1 0"]


def test_a_kernel_serves_python_and_other_kernels_and_leaves_numba_as_it_was():
    thresholds = gc.get_threshold()

    @kernel
    def at_least_two(values):
        if not len(values):
            raise ValueError("No values.")
        return np.maximum(values, min(2, 3))

    @kernel
    def total(values):
        return at_least_two(values).sum()

    values = np.arange(4)
    assert (total(values), at_least_two(values).tolist()) == (9, [2, 2, 2, 3])
    with pytest.raises(ValueError, match="No values"):
        total(values[:0])
    # A program's own functions share what Numba compiled for ours, such as `min`.
    own = numba.cfunc("int64(int64)")(lambda number: min(number, 3))
    assert (own.ctypes(5), gc.get_threshold()) == (3, thresholds)
