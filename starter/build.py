"""Build the starter model: `make starter`, or `python -m starter.build NLTK_DATA LISTS SAMPLED`."""

import argparse
import random
import sys
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword.candidates.deep.lstm import Lstm, Rows
from nextword.candidates.filtering import WordFilter
from nextword.candidates.neural import DEFAULT_MODEL
from nextword.candidates.neural.tokens import Tokens
from nextword.candidates.ranker.features import FeatureInputs
from nextword.counting.ingest import ingest
from nextword.counting.inputs import open_text_and_counts
from nextword.evaluation.perplexity import token_ids
from nextword.execution.workspace import Workspace
from nextword.file_kinds import Kind
from nextword.model.mass import AllowedWords
from nextword.model.model import Model, ModelContents
from nextword.options.arguments import TrainArguments
from nextword.outputs import Output
from nextword.prediction.predictor import STARTER_MODEL
from nextword.text.characters import encode
from nextword.text.tokenizer import END
from nextword.training.counted import count_text
from nextword.training.deep.learning import deep_part
from nextword.training.deep.plan import Schedule, Shape
from nextword.training.deep.trainer import Trainer
from nextword.training.estimation import estimate
from nextword.training.options import Options
from nextword.training.ranker.aside import SetAside
from nextword.training.ranker.fitting import fit_for_scorer
from nextword.training.vocabulary import choose_vocabulary
from starter.batches import MODEL, read_batches, teacher_folder
from starter.distillation import LabelledText, first_network
from starter.labels import find_steps, word_labels
from starter.open_text import masc, movie_reviews, state_of_the_union
from starter.pack import read_generated
from starter.spelling import Spelling

SIZE, SHAPE = "18MB", Shape(rows=24_576, width=192, hidden=512)
PASSES, DROPOUT = 5, 0.06
_TODAYS_WORDS = Path(__file__).with_name("words.txt")


class Text(NamedTuple):
    sources: list[str]
    lines: list[str]
    """The same with their spelling screened."""
    aside: list[str]
    """What people wrote, for the ranker's network to learn how far to trust the rest."""
    listed: list[str]
    """Lines that only teach words."""


def read_text(corpora: Path, lists: Path) -> Text:
    masc_lines, aside = masc(corpora)
    cased = [*masc_lines, *state_of_the_union(corpora), *read_generated()]

    def words(*names: str) -> list[str]:
        return [word for name in names for word in (lists / name).read_text("utf-8").split()]

    todays = _TODAYS_WORDS.read_text("utf-8").splitlines()
    todays = [word for line in todays if not line.startswith("#") for word in line.split()]
    usual, rare = words("american-english", "british-english"), words("american-english-large")
    spelling = Spelling(usual, cased, rare, todays)
    reviews = map(spelling.without_rare_words, movie_reviews(corpora))
    sources = [line for line in chain(cased, reviews) if line.strip()]
    random.Random(0).shuffle(sources)
    lines = [*map(spelling.screen, sources)]
    return Text(sources, lines, [*map(spelling.screen, aside)], [*spelling.missing_words()])


def count_ngrams(text: Text, workspace: Workspace) -> ModelContents:
    """As `train` does, but the size of the file costs no word its place."""
    arguments = TrainArguments(chain(text.lines, text.listed), STARTER_MODEL, lang="en")
    corpus, _ = open_text_and_counts(arguments, Output(STARTER_MODEL, Kind.MODEL))
    tokenized, options = ingest(corpus, workspace), Options(prune="0,0,1")
    vocabulary = choose_vocabulary(tokenized, options, workspace)
    counted = count_text(tokenized, vocabulary, options.thresholds(tokenized.words), workspace)
    return estimate(counted, replace(options, max_size=SIZE, reserved_bytes=SHAPE.bytes))


def set_aside(model: Model, text: Text, tokens: NDArray[np.uint32]) -> SetAside:
    offerable = WordFilter.of(model).offerable(model.vocabulary)
    inputs = FeatureInputs.of(model, AllowedWords.of(model.trie, offerable))
    counts = np.bincount(tokens, minlength=len(model.vocabulary))
    return SetAside(text.aside, tokens_of(model, text.aside), [], model, inputs, counts)


def tokens_of(model: Model, lines: Sequence[str]) -> NDArray[np.uint32]:
    blocks = (lines[first : first + 20_000] for first in range(0, len(lines), 20_000))
    return np.concatenate([token_ids(model, encode("\n".join(b) + "\n")) for b in blocks])


def label(text: Text, rows: Rows, line_end: int, sampled: Path) -> LabelledText:
    pieces = Tokens(teacher_folder(MODEL)).texts
    steps, steps_of = find_steps(read_batches(sampled), pieces)
    ends, step_of_token = np.flatnonzero(rows == line_end) + 1, np.full(len(rows), -1)
    for source, first, end in zip(text.sources, np.append(0, ends[:-1]), ends, strict=True):
        # Screening seldom splits a line in another way. Such a line goes without labels.
        if (copies := steps_of.get(source)) and len(own := copies.pop()) == end - first:
            step_of_token[first:end] = own
    return LabelledText(rows, line_end, SHAPE.rows, word_labels(steps, step_of_token, rows, pieces))


def distil(text: LabelledText, start: Lstm, held_out: Rows, workspace: Workspace) -> Trainer:
    trainer = Trainer(text, SHAPE, Schedule(PASSES * len(text.rows), DROPOUT), 0, start)
    trainer.train(
        held_out, workspace.threads, lambda done: print(f"{done:.1%}", file=sys.stderr, end="\r")
    )
    return trainer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nltk_data", type=Path)
    parser.add_argument("lists", type=Path, help="the folder of Debian's word lists")
    parser.add_argument("sampled", type=Path, help="the folder that starter.sample filled")
    parser.add_argument("--output", type=Path, default=STARTER_MODEL)
    arguments = parser.parse_args()

    text = read_text(arguments.nltk_data / "corpora", arguments.lists)
    with Workspace() as workspace:
        ngrams = count_ngrams(text, workspace)
        model = ngrams.open()
        tokens = tokens_of(model, text.lines)
        aside = set_aside(model, text, tokens)
        frequent = np.sort(aside.frequent_words(SHAPE.rows))
        rows = aside.row_of_word(frequent, SHAPE.rows)
        labelled = label(text, rows[tokens], rows[END], arguments.sampled)
        spellings = [*map(model.vocabulary.spelling, frequent.tolist())]
        start = first_network(teacher_folder(DEFAULT_MODEL), spellings, labelled, SHAPE)
        trainer = distil(labelled, start, rows[aside.tokens], workspace)
        lstm = trainer.model.quantise()
        scorer, deep = deep_part(aside, lstm, frequent, trainer.tokens_read, len(tokens))
        ranker = fit_for_scorer(aside, scorer, deep, None, 0, workspace).contents
        model = (ngrams | ranker).write(arguments.output)
    print(f"{arguments.output}: {model.file.size:,} bytes, {len(model.vocabulary):,} tokens")


if __name__ == "__main__":
    main()
