"""Starting the real command and a real browser, for the tests and the benchmark."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from typing import NamedTuple

import pytest
from playwright.sync_api import sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)


class Server(NamedTuple):
    link: str
    """As printed, with the key if there is one."""
    process: subprocess.Popen

    @property
    def url(self):
        return self.link.partition("#")[0]


@contextmanager
def running(command, **options):
    with subprocess.Popen(list(map(str, command)), text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def serving(*arguments, port=0, **options):
    command = [sys.executable, "-m", "nextword", "app", "--port", port, *arguments]
    with running(command, stdout=subprocess.PIPE, **options) as process:
        link = process.stdout.readline().strip()
        assert link, "The app did not start."
        yield Server(link, process)


def require(path, browser):
    if not path:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"The browser tests need {browser} on the PATH.")


@contextmanager
def chromium():
    require(CHROMIUM, "Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)
