"""A stored n-gram model."""

import functools
from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray

from nextword.execution.allocator import IN_MEMORY, Allocator
from nextword.files import PathLike
from nextword.model.cleaning import open_cleaner
from nextword.model.file import ModelFile, encode_file, file_size, write_file
from nextword.model.offensive import open_offensive
from nextword.model.packing import open_trie, unpack_trie
from nextword.model.tables import Table
from nextword.model.vocabulary import Vocabulary
from nextword.text.case import CaseRules, rules_for, rules_shown_by


class Model:
    def __init__(self, file: ModelFile) -> None:
        self.file = file
        self.settings = file.settings
        self.vocabulary = Vocabulary(file)
        self.trie = open_trie(file, len(self.vocabulary))
        with file.reading():
            self.language = str(self.settings["language"])
        self.is_for_queries = "queries" in self.settings
        self.offensive = open_offensive(file)
        self.cleaner = open_cleaner(file, self.language, self.vocabulary.abbreviations)

    @staticmethod
    def open(path: PathLike) -> "Model":
        return Model(ModelFile.open(path))

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the whole model, since its file may be gone by the time it is read."""
        return Model, (self.file,)

    @property
    def order(self) -> int:
        return len(self.trie.levels)

    @property
    def normalised(self) -> bool:
        """Whether the stored values are probabilities, or only scores that order words."""
        return bool(self.settings.get("normalised", True))

    @functools.cached_property
    def case_rules(self) -> CaseRules:
        if self.language:
            return rules_for(self.language)
        return rules_shown_by(" ".join(self.vocabulary.spelled_sample(1000)))

    def tables(self) -> list[Table]:
        return unpack_trie(self.file, self.trie)

    def describe(self) -> dict[str, Any]:
        """Return the model's size and how it was made, ready for JSON."""
        settings = {name: value for name, value in self.settings.items() if name != "levels"}
        return {
            "path": self.file.name,
            "bytes": self.file.size,
            "format_version": self.file.version,
            "order": self.order,
            "vocabulary": len(self.vocabulary),
            "ngrams": self.trie.levels["count"].tolist(),
            **settings,
        }


@dataclass
class ModelContents:
    """The contents of a model that is not yet written. Optional parts add their own entries."""

    settings: dict[str, Any] = field(default_factory=dict)
    arrays: dict[str, NDArray[Any]] = field(default_factory=dict)

    @property
    def size(self) -> int:
        """The bytes of its file."""
        return file_size(self.settings, self.arrays)

    def __or__(self, part: "ModelContents") -> "ModelContents":
        return ModelContents(self.settings | part.settings, self.arrays | part.arrays)

    def open(self, allocator: Allocator = IN_MEMORY) -> Model:
        return Model(ModelFile(encode_file(self.settings, self.arrays, allocator), "The new model"))

    def write(self, path: PathLike, allocator: Allocator = IN_MEMORY) -> Model:
        cells = encode_file(self.settings, self.arrays, allocator)
        write_file(path, cells, allocator)
        # Reuse these bytes, which are within the memory cap. Reading the file would copy them.
        return Model(ModelFile(cells, str(path)))
