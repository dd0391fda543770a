"""Writing the text that training would see, for other tools."""

import sys
from collections.abc import Callable
from contextlib import ExitStack

from nextword.corpus import Cleaning, Corpus, Reading, open_corpus
from nextword.corpus.blocks import Block
from nextword.counting.holdout import check_holdout, split_block
from nextword.errors import NextwordError
from nextword.file_kinds import Kind
from nextword.options.arguments import CleanArguments
from nextword.options.declaring import check_whole
from nextword.outputs import Output
from nextword.text.cleaning import as_plain_text
from nextword.text.stemming import text_stemmer


def export_text(arguments: CleanArguments) -> tuple[Corpus, int, int]:
    """Write to `output`, or else standard output. Return the corpus, and the number of lines
    written and set aside.

    The lines set aside are those that `train` holds out with the same share and seed.
    """
    reading, cleaning = Reading.of(arguments), Cleaning.of(arguments)
    output, holdout, holdout_output = arguments.output, arguments.holdout, arguments.holdout_output
    check_holdout(holdout)
    check_whole("seed", reading.seed, 0)
    if bool(holdout) != bool(holdout_output):
        raise NextwordError("Give --holdout and --holdout-output together.")
    outputs = [Output(path, Kind.TEXT) for path in (output, holdout_output) if path]
    corpus = open_corpus(arguments.inputs, reading, cleaning, outputs)
    stem = text_stemmer(corpus.language) if arguments.stem else bytes
    lines = [0, 0]

    def plain(text: bytes) -> bytes:
        gap, tokens = arguments.gap, arguments.tokens
        return as_plain_text(stem(text), gap, tokens=tokens, language=corpus.language)

    with ExitStack() as stack:
        # Each file has a stack of its own, so that one failed rename does not discard the other.
        closers = [stack.enter_context(ExitStack()) for _ in outputs]
        files = [] if output else [sys.stdout.buffer]
        files += [own.enter_context(one.open()) for own, one in zip(closers, outputs, strict=True)]
        for block in (block for source in corpus.sources for block in source.counted_blocks()):
            parts = split_block(block, holdout, reading.seed)
            for side, file in enumerate(files):
                text = _written(parts[side], plain)
                file.write(text)
                lines[side] += text.count(b"\n")
        if not any(lines):
            raise NextwordError("No text is left to write. Sample or drop less.")
        for closer in closers:
            stack.callback(closer.close)
    return corpus, lines[0], lines[1]


def _written(block: Block, plain: Callable[[bytes], bytes]) -> bytes:
    """A count follows its line after a tab, which makes a frequency list."""
    if block.counts is None or not block.text:
        return plain(block.text)
    block = block.rewritten(plain)
    rows = zip(block.text.split(b"\n")[:-1], block.line_counts.tolist(), strict=True)
    return b"".join(b"%s\t%d\n" % row for row in rows)
