"""Writing the folder: the graph, the vocabulary, the scripts that run them, and a demo page."""

import json
from importlib.resources import files
from pathlib import Path

from nextword.candidates.deep.storage import has_deep_model, open_lstm
from nextword.errors import NextwordError
from nextword.files import PathLike, replacing
from nextword.formats.web.graph import build_graph
from nextword.formats.web.rules import text_rules
from nextword.formats.web.vocabulary import WebVocabulary
from nextword.outputs import make_folder
from nextword.prediction.predictor import Predictor

_VOCABULARY, _SIGNATURE = "vocabulary.json", b'{"format":"nextword-web",'
_THE_USERS_OWN = ("index.html", "package.json")
"""People edit these, so exporting again leaves them as they are."""


def export_web(predictor: Predictor, folder: PathLike) -> Path:
    """Write a static folder that suggests from a deep model, with no Python and no server.

    The folder is new, empty, or an earlier export. The predictor's filter applies.

    >>> (nextword.export_web(nextword.load(), "site") / "nextword.js").is_file()
    True
    """
    model = predictor.model
    if not has_deep_model(model.file):
        raise NextwordError(
            f"{model.file.name} has no deep model, and that is what runs in a page. "
            "Train it with --deep, or export the starter model."
        )
    if model.cleaner:
        raise NextwordError(
            f"{model.file.name} cleans text before it reads it, which a page cannot do. "
            "Train it with --deep and without the cleaning options."
        )
    folder = make_folder(folder, empty=not _is_export(Path(folder).expanduser()))
    lstm, frequent = open_lstm(model.file)
    vocabulary = WebVocabulary.of(predictor, frequent)
    listed = {"format": "nextword-web", **vocabulary.listed(model), "rules": text_rules(model)}
    contents = {
        _VOCABULARY: json.dumps(listed, ensure_ascii=False, separators=(",", ":")).encode(),
        "model.onnx": build_graph(predictor, lstm, frequent, vocabulary),
    }
    for source, target in (("formats/web/static", ""), ("web/static/editing", "editing/")):
        scripts = files("nextword").joinpath(source).iterdir()
        contents |= {target + script.name: script.read_bytes() for script in scripts}
    for name, content in contents.items():
        if not (name in _THE_USERS_OWN and (folder / name).exists()):
            make_folder((folder / name).parent)
            with replacing(folder / name) as file:
                file.write(content)
    return folder


def _is_export(folder: Path) -> bool:
    try:
        with (folder / _VOCABULARY).open("rb") as file:
            return file.read(len(_SIGNATURE)) == _SIGNATURE
    except OSError:
        return False
