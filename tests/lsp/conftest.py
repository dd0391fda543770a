import sys
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def server_command(everyday_path):
    return [str(Path(sys.executable).with_name("nextword")), "lsp", "--model", str(everyday_path)]
