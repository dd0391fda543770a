"""The parts of a corpus that a report compares: its sources, pooled if there are too many."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from nextword.corpus import Source
from nextword.corpus.groups import Group

MAX_PARTS = 8
ALL = "All"
"""The label of the parts together."""

_MAX_LABEL = 28


@dataclass(frozen=True)
class Part:
    name: str
    label: str
    """Short, unique, and safe as the heading of a spreadsheet's column."""
    sources: list[Source]

    @property
    def files(self) -> int:
        return sum(not isinstance(source, Group) for source in self.sources)


def divide(sources: Sequence[Source]) -> list[Part]:
    """Return a part for each source; failing that for each folder; failing that for the largest."""
    groups = [(source.name, [source]) for source in sources]
    # The values of a column are no paths, whatever slashes and dots they hold.
    are_files = not any(isinstance(source, Group) for source in sources)
    if len(groups) > MAX_PARTS and are_files:
        folders: defaultdict[str, list[Source]] = defaultdict(list)
        for source in sources:
            folders[re.sub(r"[/\\]?[^/\\]*$", "", source.name) or "."].append(source)
        groups = list(folders.items()) if len(folders) > 1 else groups
    rest: list[Source] = []
    if len(groups) > MAX_PARTS:
        groups.sort(key=lambda group: -sum(source.size for source in group[1]))
        rest = [source for _, members in groups[MAX_PARTS - 1 :] for source in members]
        groups = sorted(groups[: MAX_PARTS - 1], key=lambda group: group[1][0].number)
    names = [name for name, _ in groups]
    labels = list(map(_file_label, _shorten(names)) if are_files else map(_value_label, names))
    if rest:
        groups.append((f"{len(rest):,} other {'files' if are_files else 'sources'}", rest))
        labels.append(f"{len(rest)} others")
    labels = _make_unique(labels)
    return [Part(name, label, own) for (name, own), label in zip(groups, labels, strict=True)]


def _shorten(names: list[str]) -> list[str]:
    """Drop what all names start and end with: `en_US/en_US.blogs.txt` becomes `blogs`."""
    if len(names) == 1:
        return [re.split(r"[/\\]", names[0])[-1]]
    pieces = [re.split(r"(?<=[/\\.:])", name) for name in names]
    for end in (0, -1):
        while all(len(own) > 1 and own[end] == pieces[0][end] for own in pieces):
            for own in pieces:
                del own[end]
    return ["".join(own).rstrip("/\\.:") for own in pieces]


def _file_label(name: str) -> str:
    label = re.sub(r"[^\w ./-]", "_", name) or "text"
    return label if len(label) <= _MAX_LABEL else f"…{label[1 - _MAX_LABEL :]}"


def _value_label(value: str) -> str:
    """Keep a value of `--by` as it is, but for what could open a cell or a formula."""
    label = "".join(c if c.isprintable() and c not in ';="' else "_" for c in value)
    return label if len(label) <= _MAX_LABEL else f"{label[: _MAX_LABEL - 1]}…"


def _make_unique(labels: list[str]) -> list[str]:
    unique = [ALL]
    for number, label in enumerate(labels, 1):
        unique.append(f"{label} ({number})" if label in unique else label)
    return unique[1:]
