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


@pytest.fixture
def trained(tmp_path):
    """Train on a list of lines, without the ranker unless it is asked for."""

    def train(lines, **options):
        return nextword.train(
            iter(lines), tmp_path / "model.nextword", **{"ranker": False} | options
        )

    return train


@pytest.fixture(scope="session")
def starter():
    return nextword.load()
