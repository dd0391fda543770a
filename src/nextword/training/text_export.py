"""Writing the text that training would see, for other tools."""

import sys
from contextlib import ExitStack

from nextword.corpus import Cleaning, Corpus, Inputs, Reading
from nextword.counting.holdout import split_block
from nextword.errors import NextwordError
from nextword.file_kinds import Kind
from nextword.files import PathLike
from nextword.outputs import Output
from nextword.text.cleaning import as_plain_text
from nextword.training.inputs import open_inputs
from nextword.training.options import Options


def export_text(
    inputs: Inputs,
    output: PathLike | None,
    reading: Reading,
    cleaning: Cleaning,
    *,
    gap: str = "\n",
    tokens: bool = False,
    holdout: float = 0.0,
    holdout_output: PathLike | None = None,
) -> tuple[Corpus, int, int]:
    """Write to `output`, or else standard output. Return the corpus, and the number of lines
    written and set aside.

    The lines set aside are those that `train` holds out with the same share and seed.
    """
    options = Options(holdout=holdout, seed=reading.seed)
    if bool(holdout) != bool(holdout_output):
        raise NextwordError("Give --holdout and --holdout-output together.")
    outputs = [Output(path, Kind.TEXT) for path in (output, holdout_output) if path]
    corpus = open_inputs(inputs, reading, cleaning, outputs)
    lines = [0, 0]
    with ExitStack() as stack:
        # Each file has a stack of its own, so that one failed rename does not discard the other.
        closers = [stack.enter_context(ExitStack()) for _ in outputs]
        files = [] if output else [sys.stdout.buffer]
        files += [own.enter_context(one.open()) for own, one in zip(closers, outputs, strict=True)]
        for block in (block for source in corpus.sources for block in source.blocks()):
            parts = split_block(block, options.holdout, options.seed)
            for side, file in enumerate(files):
                text = as_plain_text(parts[side], gap, tokens=tokens)
                file.write(text)
                lines[side] += text.count(b"\n")
        if not any(lines):
            raise NextwordError("No text is left to write. Sample or drop less.")
        for closer in closers:
            stack.callback(closer.close)
    return corpus, lines[0], lines[1]
