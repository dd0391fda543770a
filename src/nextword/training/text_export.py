"""Writing the text that training would see, for other tools."""

import sys
from contextlib import ExitStack
from pathlib import Path

from nextword.corpus import Corpus
from nextword.counting.holdout import split_block
from nextword.errors import NextwordError
from nextword.files import PathLike, replacing
from nextword.text.cleaning import as_plain_text
from nextword.training.options import Options


def export_text(
    corpus: Corpus,
    output: PathLike | None,
    *,
    gap: str = "\n",
    tokens: bool = False,
    holdout: float = 0.0,
    holdout_output: PathLike | None = None,
    seed: int = 0,
) -> tuple[int, int]:
    """Write to `output`, or else standard output. Return the lines written and set aside.

    The lines set aside are those that `train` holds out with the same share and seed.
    """
    options = Options(holdout=holdout, seed=seed)
    if bool(holdout) != bool(holdout_output):
        raise NextwordError("Give --holdout and --holdout-output together.")
    if output and holdout_output and Path(output).resolve() == Path(holdout_output).resolve():
        raise NextwordError("Give --output and --holdout-output different files.")
    lines = [0, 0]
    with ExitStack() as stack:
        files = [stack.enter_context(replacing(output)) if output else sys.stdout.buffer]
        if holdout_output:
            files.append(stack.enter_context(replacing(holdout_output)))
        for block in (block for source in corpus.sources for block in source.blocks()):
            parts = split_block(block, options.holdout, options.seed)
            for side, file in enumerate(files):
                text = as_plain_text(parts[side], gap, tokens=tokens)
                file.write(text)
                lines[side] += text.count(b"\n")
        if not any(lines):
            raise NextwordError("No text is left to write. Sample or drop less.")
    return lines[0], lines[1]
