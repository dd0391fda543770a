"""A counted corpus: all that any method, at any size, needs to make a model."""

from dataclasses import dataclass

from nextword.counting.counts import CountedLevel
from nextword.counting.shards import Shard
from nextword.counting.vocabulary import CorpusVocabulary
from nextword.text.strings import Ids


@dataclass
class Counted:
    shards: list[Shard]
    vocabulary: CorpusVocabulary
    thresholds: tuple[int, ...]
    levels: list[CountedLevel]
    suffixes: list[Ids]
    case_exceptions: Ids
