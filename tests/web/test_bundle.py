import json
import os
import runpy
import subprocess
import sys
import venv
from importlib.metadata import version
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
        feedback=Path("logs/app/feedback.jsonl"),
        bundle=tmp_path / "written",
    )
    return (tmp_path / "written").rename(tmp_path / "moved")


def test_the_bundle_keeps_the_options(bundle):
    client = TestClient(runpy.run_path(bundle / "app.py")["app"])
    assert client.post("/api/suggest", json={"text": "the ca"}).json()[0]["word"] == "car"
    assert [model["name"] for model in client.get("/api/health").json()["models"]] == ["en", "de"]
    assert "Findings" in client.get("/report").text
    assert (bundle / "logs/app/feedback.jsonl").exists()
    wheel = (bundle / "requirements.txt").read_text().split()[-1]
    assert "nextword/web/static/app.js" in ZipFile(bundle / wheel).namelist()


def test_rsconnect_finds_the_python_version_and_every_file(bundle):
    pytest.importorskip("rsconnect")
    command = [sys.executable, "-m", "rsconnect.main", "write-manifest", "shiny", bundle]
    subprocess.run(command, check=True)
    manifest = json.loads((bundle / "manifest.json").read_text())
    assert manifest["environment"]["python"]["requires"] == "~={}.{}.0".format(*sys.version_info)
    assert manifest["metadata"]["appmode"] == "python-shiny"
    wheel = next(bundle.glob("*.whl")).name
    needed = {"app.py", "requirements.txt", "report.html", "models/de.nextword", wheel}
    assert needed <= manifest["files"].keys()


def test_the_bundle_pins_what_the_app_needs_and_nothing_else(bundle):
    pins = dict(line.split("==") for line in (bundle / "requirements.txt").read_text().split()[:-1])
    # Needed directly, through another package, and through an extra of another.
    for name in ("numba", "shiny", "llvmlite", "httptools"):
        assert pins[name] == version(name)
    assert not pins.keys() & {"nextword", "pytest", "onnxruntime", "distributed", "colorama"}


@pytest.mark.parametrize("neural", [False, True])
def test_a_neural_bundle_says_what_memory_it_needs(neural, everyday_path, tmp_path, capsys):
    run_app(model=[everyday_path], neural=neural, bundle=tmp_path)
    assert ("1 GB" in capsys.readouterr().err) == neural
    assert (tmp_path / "requirements.txt").read_text().endswith("[neural]\n") == neural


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
