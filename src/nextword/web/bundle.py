"""A folder that shinyapps.io or Posit Connect can host."""

import shutil
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from nextword.errors import NextwordError
from nextword.model.file import write_file
from nextword.outputs import make_folder
from nextword.shell import shell_command
from nextword.web.pins import pinned_requirements
from nextword.web.site import Site
from nextword.web.wheel import write_wheel

_APP = '''\
"""The nextword app. To try it here: pip install -r requirements.txt && shiny run app.py"""

from pathlib import Path

import nextword
from nextword.web import Site, create_app

HERE = Path(__file__).parent
MODELS = {names!r}
OPTIONS = {options!r}
FEEDBACK = {feedback}

if FEEDBACK:
    FEEDBACK.parent.mkdir(parents=True, exist_ok=True)
models = {{name: nextword.load(HERE / f"models/{{name}}.nextword", **OPTIONS) for name in MODELS}}
app = create_app(Site(models, report={report}, feedback=FEEDBACK, origins={origins!r}))
'''
_NEURAL_MEMORY = (
    "With the default neural model the app takes about 1 GB of memory, and each further --model "
    "loads another copy. Small hosts, such as the free plan of shinyapps.io, stop an app at 1 GB. "
    "Choose a larger instance, or write the bundle without a neural model."
)


def write_bundle(folder: Path, site: Site, options: Mapping[str, Any]) -> None:
    """Write the site's app, to load its models with these arguments of `nextword.load`."""
    if site.personal:
        raise NextwordError("A hosted app cannot hold one person's words. Leave out --personal.")
    neural = options.get("neural")
    if isinstance(neural, str) and Path(neural).expanduser().is_dir():
        raise NextwordError(f"The host will not have {neural}. Give --neural-model a hub name.")
    folder = make_folder(folder, empty=True)
    try:
        (folder / "models").mkdir()
        for name, predictor in site.models.items():
            write_file(folder / f"models/{name}.nextword", predictor.model.file.pages.cells)
        if site.report:
            shutil.copyfile(site.report, folder / "report.html")
        wheel = f"./{write_wheel(folder).name}{'[neural]' if neural else ''}"
        requirements = [*pinned_requirements("nextword[neural]" if neural else "nextword"), wheel]
        (folder / "requirements.txt").write_text("\n".join(requirements) + "\n", encoding="utf-8")
        python = f"{sys.version_info.major}.{sys.version_info.minor}\n"
        (folder / ".python-version").write_text(python, encoding="utf-8")
        script = _APP.format(
            names=list(site.models),
            options={name: value for name, value in options.items() if value},
            report=site.report and 'HERE / "report.html"',
            origins=list(site.origins),
            feedback=site.feedback and f"HERE / Path({site.feedback.as_posix()!r}).expanduser()",
        )
        (folder / "app.py").write_text(script, encoding="utf-8")
    except OSError as error:
        raise NextwordError(f"Cannot write {folder}: {error.strerror or error}.") from error


def hosting_advice(folder: Path, options: Mapping[str, Any]) -> str:
    """Return what to tell the user once the bundle is written."""
    deploy = shell_command(["rsconnect", "deploy", "shiny", str(folder.expanduser())])
    written = f"Wrote {folder}. Publish it with: {deploy}"
    return f"{_NEURAL_MEMORY}\n{written}" if options.get("neural") else written
