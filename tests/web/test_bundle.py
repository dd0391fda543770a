import os
import runpy
import subprocess
import sys
import venv
from pathlib import Path
from zipfile import ZipFile

import pytest
from fastapi.testclient import TestClient
from web.serving import running

from nextword import NextwordError
from nextword.cli.app import run_app
from nextword.prediction.predictor import STARTER_MODEL
from nextword.web.site import name_models


@pytest.fixture
def bundle(tmp_path, model_files, files):
    (tmp_path / "block.txt").write_text("cat\n")
    run_app(
        model=list(model_files.values()),
        block=tmp_path / "block.txt",
        report=files / "report.html",
        feedback=Path("feedback.jsonl"),
        bundle=tmp_path / "written",
    )
    return (tmp_path / "written").rename(tmp_path / "moved")


def test_the_bundle_keeps_the_options(bundle):
    client = TestClient(runpy.run_path(bundle / "app.py")["app"])
    assert client.post("/api/suggest", json={"text": "the ca"}).json()[0]["word"] == "car"
    assert [model["name"] for model in client.get("/api/health").json()["models"]] == ["en", "de"]
    assert "Findings" in client.get("/report").text
    assert (bundle / "feedback.jsonl").exists()
    wheel = (bundle / "requirements.txt").read_text().split()[-1]
    assert "nextword/web/static/app.js" in ZipFile(bundle / wheel).namelist()


def test_a_bundle_overwrites_nothing_and_holds_no_personal_words(bundle, tmp_path):
    with pytest.raises(NextwordError, match="not empty"):
        run_app(bundle=bundle)
    with pytest.raises(NextwordError, match="--personal"):
        run_app(bundle=tmp_path / "new", personal=tmp_path / "me.db")


def test_a_model_may_be_named_from_the_home_folder(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(STARTER_MODEL.parent))
    monkeypatch.setattr("nextword.web.bundle.write_wheel", lambda folder: folder / "none.whl")
    run_app(model=[Path("~", STARTER_MODEL.name)], bundle=tmp_path)
    assert (tmp_path / "models" / STARTER_MODEL.name).is_file()


def test_models_with_one_file_name_are_told_apart():
    paths = [Path("a/en.nextword"), Path("b/en.nextword"), Path("de.nextword")]
    assert name_models(paths) == dict(zip(["en", "en-2", "de"], paths, strict=True))


@pytest.mark.skipif(not os.environ.get("CI"), reason="It installs every dependency. Set CI=1.")
def test_the_bundle_runs_in_a_fresh_environment(bundle, tmp_path, visit):
    venv.create(tmp_path / "fresh", with_pip=True)
    python = tmp_path / "fresh" / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    install = [python, "-m", "pip", "install", "-q", "--no-compile", "-r", "requirements.txt"]
    subprocess.run(install, cwd=bundle, check=True)

    # There nextword comes from a wheel, with no source tree, and can still make the same one.
    subprocess.run([python, "-m", "nextword", "app", "--bundle", "again"], cwd=tmp_path, check=True)
    wheels = (ZipFile(next(folder.glob("*.whl"))) for folder in (bundle, tmp_path / "again"))
    first, second = ({entry.filename: entry.CRC for entry in wheel.infolist()} for wheel in wheels)
    assert first == second

    command = [python, "-m", "shiny", "run", "--port", 0, "--no-dev-mode", "app.py"]
    with running(command, cwd=bundle, stderr=subprocess.PIPE) as process:
        ready = next(line for line in process.stderr if "running on" in line)
        app = visit(next(word for word in ready.split() if word.startswith("http")))
        app.type("the ca")
        app.press("Tab")
        assert app.text == "the car "
