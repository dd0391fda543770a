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
from nextword.training.base.ranker import BaseRanker
from nextword.training.deep.plan import MAX_TOKENS_READ, Schedule, Shape
from nextword.training.options import Options
from nextword.training.ranker.aside import SetAside

STAGE = "Training the deep model"

_PYTORCH_BYTES = 600 * MB
_BYTES_A_TOKEN = 5
_SAMPLED_TOKENS = 4096
"""A large corpus is sampled in runs of this many tokens, so that lines keep their neighbours."""


def learn_deep_model(
    aside: SetAside, shape: Shape, base: BaseRanker | None, options: Options, workspace: Workspace
) -> tuple[DeepScorer, ModelContents]:
    """If the base has a deep model, go on training that, with rows for the text's words too."""
    frequent, start = aside.frequent_words(shape.rows), None
    if base and base.lstm:
        frequent, start = _with_new_rows(base, base.lstm, aside)
        shape = Shape(len(start.vectors.codes), start.width, start.hidden_size)
    else:
        frequent = np.sort(frequent)
        shape = shape._replace(rows=min(shape.rows, len(frequent) + 512))
    rows = aside.row_of_word(frequent, shape.rows)
    tokens = sum(len(shard.tokens) for shard, _ in aside.rest)
    share = min(1.0, options.effort * MAX_TOKENS_READ / tokens)
    needed = _PYTORCH_BYTES + int(_BYTES_A_TOKEN * share * tokens)
    workspace.require(needed, STAGE, ", or leave out --deep")
    job, shards = partial(_draw_rows, rows, share, options.seed), enumerate(aside.rest)
    text = np.concatenate([*workspace.distribute(job, shards, lambda x: x[1][0].bytes_to_scan)])
    aside.rest.clear()
    workspace.page_out()

    from nextword.training.deep.trainer import Trainer, torch_settings

    schedule = Schedule.choose(tokens, options.effort)
    with torch_settings(workspace.threads):
        trainer = Trainer(text, rows[END], shape, schedule, options.seed, start)
        lstm = trainer.train(rows[aside.tokens], partial(workspace.progress, STAGE))
    trainer.checkpoint.remove()
    arrays = pack_lstm(lstm, frequent)
    for array in arrays.values():  # As in a model file, so that Numba compiles for one type.
        array.flags.writeable = False
    facts = {
        **shape._asdict(),
        "tokens": trainer.tokens_read,
        "passes": trainer.tokens_read / tokens,
    }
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


def _draw_rows(
    rows: Rows, share: float, seed: int, numbered: tuple[int, tuple[Shard, Renumbering]]
) -> Rows:
    number, (shard, renumbering) = numbered
    text = rows.take(renumbering.apply(shard.tokens[:]))
    runs = np.random.default_rng([seed, number]).random(len(text) // _SAMPLED_TOKENS + 1)
    runs[0] *= number > 0  # So that the sample is never empty.
    return text[np.repeat(runs < share, _SAMPLED_TOKENS)[: len(text)]]
