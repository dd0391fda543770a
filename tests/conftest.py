from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import nextword

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("quick")

# On an Intel Mac, `make test` goes without the neural extra, which these import.
collect_ignore = [] if find_spec("onnxruntime") else ["candidates/neural", "test_generated_text.py"]


@pytest.fixture
def trained(tmp_path):
    """Train on a list of lines, without the ranker unless it is asked for."""

    def train(lines, **options):
        return nextword.train(
            iter(lines), tmp_path / "model.nextword", **{"ranker": False} | options
        )

    return train


@pytest.fixture(scope="session")
def everyday_path(tmp_path_factory):
    """A small model of fixed, model-generated English, so that a new starter changes no test."""
    path = tmp_path_factory.mktemp("everyday") / "everyday.nextword"
    nextword.train(Path(__file__).parent / "fixtures/everyday.txt.xz", path, ranker=False)
    return path


@pytest.fixture(scope="session")
def everyday(everyday_path):
    return nextword.load(everyday_path)
