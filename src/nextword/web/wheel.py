"""Packing the installed nextword into a wheel again, however it was installed."""

import base64
import csv
import hashlib
import io
from importlib.metadata import distribution
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

_PACKAGE = Path(__file__).parent.parent
_WHEEL = "Wheel-Version: 1.0\nGenerator: nextword\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def write_wheel(folder: Path) -> Path:
    """A build tool would need the source tree, which an installed wheel no longer has."""
    installed = distribution("nextword")
    name = f"nextword-{installed.version}"
    contents = {
        path.relative_to(_PACKAGE.parent).as_posix(): path.read_bytes()
        for path in sorted(_PACKAGE.rglob("*"))
        if path.is_file() and "__pycache__" not in path.parts
    }
    licences = (f"licenses/{file}" for file in installed.metadata.get_all("License-File", []))
    for file in ["METADATA", "entry_points.txt", *licences]:
        contents[f"{name}.dist-info/{file}"] = (installed.read_text(file) or "").encode()
    contents[f"{name}.dist-info/WHEEL"] = _WHEEL.encode()
    record = f"{name}.dist-info/RECORD"
    contents[record] = _record(contents, record)
    wheel = folder / f"{name}-py3-none-any.whl"
    with ZipFile(wheel, "w", ZIP_DEFLATED) as archive:
        for path, content in contents.items():
            archive.writestr(path, content)
    return wheel


def _record(contents: dict[str, bytes], own_path: str) -> bytes:
    text = io.StringIO()
    rows = csv.writer(text, lineterminator="\n")
    for path, content in contents.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
        rows.writerow([path, f"sha256={digest.decode()}", len(content)])
    rows.writerow([own_path, "", ""])
    return text.getvalue().encode()
