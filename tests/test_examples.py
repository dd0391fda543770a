"""Runs the `>>>` examples of the public interface, and checks its signatures."""

import doctest
import inspect
import lzma
from itertools import islice
from pathlib import Path

import pytest

import nextword
from nextword import NextwordError
from nextword.prediction.session import Session
from nextword.prediction.suggester import Suggester

FOR_THE_PACKAGE_ALONE = {"cursor", "cursor_after", "look_ahead", "relearn", "scrub", "state"}
PUBLIC = [*(getattr(nextword, name) for name in nextword.__all__), Suggester, Session]
EXAMPLES = [test for one in PUBLIC for test in doctest.DocTestFinder().find(one) if test.examples]


@pytest.mark.parametrize("test", EXAMPLES, ids=lambda test: test.name)
def test_the_example_runs(test, everyday, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with lzma.open(Path(__file__).parent / "fixtures/everyday.txt.xz") as text:
        Path("notes.txt").write_bytes(b"".join(islice(text, 300)))
    test.globs = {"nextword": nextword, "predictor": everyday}
    assert not doctest.DocTestRunner().run(test).failed


def test_every_public_function_and_method_is_in_an_example():
    code = "".join(example.source for test in EXAMPLES for example in test.examples)
    names = {
        name
        for owner in (nextword, nextword.Predictor, Session)
        for name, _ in inspect.getmembers(owner, inspect.isfunction)
        if not name.startswith("_")
    }
    assert {name for name in names if f".{name}(" not in code} == FOR_THE_PACKAGE_ALONE


@pytest.mark.parametrize("name", ["train", "count", "explore", "compare", "tune"])
def test_options_are_named_keywords(name):
    function = getattr(nextword, name)
    parameters = inspect.signature(function).parameters
    assert next(iter(parameters)) == "inputs"
    assert all(one.kind is not one.VAR_KEYWORD for one in parameters.values())
    option = parameters["min_word_length"]
    assert (option.kind, option.annotation, option.default) == (option.KEYWORD_ONLY, int, 1)
    with pytest.raises(NextwordError, match=rf"{name}\(\) has no option 'colour'"):
        function("a.txt", "b", colour=1)
