"""Learning the deep model. In: the text, less the lines set aside. Out: its part of the model."""

from functools import partial

import numpy as np

from nextword.candidates.deep.lstm import Lstm, Matrix, Rows
from nextword.candidates.deep.scorer import DeepScorer
from nextword.candidates.deep.storage import pack_lstm
from nextword.counting.shards import Shard
from nextword.counting.vocabulary import Renumbering
from nextword.execution.memory import MB
from nextword.execution.workspace import Workspace
from nextword.model.model import ModelContents
from nextword.text.strings import Ids
from nextword.text.tokenizer import END
from nextword.training.base.adaptation import MOST_DRAWN_TOKENS, MOST_OWN_TOKENS, adapt_vectors
from nextword.training.base.ranker import BaseRanker
from nextword.training.deep.plan import MAX_TOKENS_READ, Schedule, Shape
from nextword.training.deep.text import TrainingText
from nextword.training.options import Options
from nextword.training.ranker.aside import SetAside

STAGE, _ADAPTING_STAGE = "Training the deep model", "Adapting the deep model"

_PYTORCH_BYTES = 600 * MB
_BYTES_A_TOKEN = 5
_SAMPLED_TOKENS = 4096
"""A large corpus is sampled in runs of this many tokens, so that lines keep their neighbours."""


def learn_deep_model(
    aside: SetAside, shape: Shape, base: BaseRanker | None, options: Options, workspace: Workspace
) -> tuple[DeepScorer, ModelContents]:
    """A base's deep model gets rows for the text's words, and is trained on or else adapted."""
    frequent, start = aside.frequent_words(shape.rows), None
    if base and base.lstm:
        frequent, start = _with_new_rows(base, base.lstm, aside)
        shape = Shape.of(start)
    else:
        frequent = np.sort(frequent)
        shape = shape._replace(rows=min(shape.rows, len(frequent) + 512))
    rows = aside.row_of_word(frequent, shape.rows)
    tokens = sum(len(shard.tokens) for shard, _ in aside.rest)
    if start and not options.deep:
        return _adapted(aside, start, frequent, rows, options.seed, workspace)
    share = min(1.0, options.effort * MAX_TOKENS_READ / tokens)
    needed = _PYTORCH_BYTES + int(_BYTES_A_TOKEN * share * tokens)
    workspace.require(needed, STAGE, ", or leave out --deep")
    text = _sampled_text(aside.rest, rows, share, options.seed, workspace)
    aside.rest.clear()
    workspace.page_out()

    from nextword.training.deep.trainer import Trainer

    schedule = Schedule.choose(tokens, options.effort, from_a_base=bool(start))
    trainer = Trainer(
        TrainingText(text, rows[END], shape.rows), shape, schedule, options.seed, start
    )
    lstm = trainer.train(rows[aside.tokens], workspace.threads, partial(workspace.progress, STAGE))
    trainer.checkpoint.remove()
    return deep_part(aside, lstm, frequent, trainer.tokens_read, tokens)


def _adapted(
    aside: SetAside, start: Lstm, frequent: Ids, rows: Rows, seed: int, workspace: Workspace
) -> tuple[DeepScorer, ModelContents]:
    workspace.progress(_ADAPTING_STAGE, 0)
    own, drawn = (
        _sampled_text(
            shards, rows, most / sum(len(one.tokens) for one, _ in shards), seed, workspace
        )
        for shards, most in (
            (aside.rest[:-1], MOST_OWN_TOKENS),
            (aside.rest[-1:], MOST_DRAWN_TOKENS),
        )
    )
    lstm = adapt_vectors(start, own, drawn, rows[END], seed, workspace)
    workspace.progress(_ADAPTING_STAGE, 1)
    scorer, contents = deep_part(aside, lstm, frequent, len(own), len(own))
    contents.settings["deep"]["adapted"] = True
    return scorer, contents


def deep_part(
    aside: SetAside, lstm: Lstm, frequent: Ids, tokens_read: int, text_tokens: int
) -> tuple[DeepScorer, ModelContents]:
    """Return a trained network's scorer, and its part of the model."""
    arrays = pack_lstm(lstm, frequent)
    for array in arrays.values():  # As in a model file, so that Numba compiles for one type.
        array.flags.writeable = False
    shape = Shape.of(lstm)._asdict()
    facts = {**shape, "tokens": tokens_read, "passes": tokens_read / text_tokens}
    scorer = DeepScorer(aside.inputs, aside.model.vocabulary, lstm, frequent)
    return scorer, ModelContents({"deep": facts}, arrays)


def _with_new_rows(base: BaseRanker, lstm: Lstm, aside: SetAside) -> tuple[Ids, Lstm]:
    """A word that leaves a shared row takes its part of that row's probability with it."""
    frequent, old_rows = base.with_rows_for(aside.common_words(), aside.model.vocabulary)
    rows = aside.row_of_word(frequent, len(old_rows))
    masses = np.bincount(rows, np.diff(aside.inputs.allowed.unigram_sums), len(old_rows)) + 1e-12
    codes, scales, biases = lstm.vectors
    biases = biases[old_rows]
    biases += np.log(masses / np.bincount(old_rows, masses)[old_rows])
    return frequent, lstm._replace(vectors=Matrix(codes[old_rows], scales[old_rows], biases))


def _sampled_text(
    shards: list[tuple[Shard, Renumbering]],
    rows: Rows,
    share: float,
    seed: int,
    workspace: Workspace,
) -> Rows:
    job = partial(_draw_rows, rows, share, seed)
    parts = workspace.distribute(job, enumerate(shards), lambda item: item[1][0].bytes_to_scan)
    return np.concatenate(list(parts))


def _draw_rows(
    rows: Rows, share: float, seed: int, numbered: tuple[int, tuple[Shard, Renumbering]]
) -> Rows:
    number, (shard, renumbering) = numbered
    text = rows.take(renumbering.apply(shard.tokens[:]))
    runs = np.random.default_rng([seed, number]).random(len(text) // _SAMPLED_TOKENS + 1)
    runs[0] *= number > 0  # So that the sample is never empty.
    return text[np.repeat(runs < share, _SAMPLED_TOKENS)[: len(text)]]
