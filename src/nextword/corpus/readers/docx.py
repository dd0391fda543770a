"""Word documents: the paragraphs of the body, its tables and text boxes, and then the notes."""

import re
import zipfile
from collections.abc import Iterator
from typing import IO
from xml.etree import ElementTree

from nextword.corpus.archives import open_zipped_document
from nextword.corpus.input_file import InputFile

_PARTS = re.compile(r"word/(document\d*|footnotes|endnotes)\.xml")
_CHARACTERS = {"tab": " ", "ptab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
# What tracked changes took away, the second copy of each text box, formulas, and reading aids.
_UNSEEN = {"del", "moveFrom", "Fallback", "oMath", "rt"}


def read(file: InputFile) -> Iterator[str]:
    with file.parsed_as("Word document"), open_zipped_document(file.stream) as stored:
        package = zipfile.ZipFile(stored)
        for name in sorted(filter(_PARTS.fullmatch, package.namelist())):
            with package.open(name) as part:
                yield from filter(None, _paragraphs(part))


def _paragraphs(part: IO[bytes]) -> Iterator[str]:
    paragraphs: list[list[str]] = [[]]  # A text box puts paragraphs inside a paragraph.
    unseen = 0
    is_hidden_run = False
    for event, element in ElementTree.iterparse(part, ("start", "end")):
        tag = element.tag.rpartition("}")[2]
        if tag in _UNSEEN:
            unseen += 1 if event == "start" else -1
        elif event == "start":
            is_hidden_run &= tag != "r"
            if tag == "p":
                paragraphs.append([])
        elif tag == "p":
            yield " ".join("".join(paragraphs.pop()).split())
            element.clear()
        elif tag == "vanish":
            is_hidden_run = {"0", "false", "off"}.isdisjoint(element.attrib.values())
        elif not unseen and not is_hidden_run:
            paragraphs[-1].append(element.text or "" if tag == "t" else _CHARACTERS.get(tag, ""))
