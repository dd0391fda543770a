"""Seeded fuzzing of the tokenizer, the ARPA reader and the model file.

Numba checks no index, so this runs in a process that compiles every kernel with checks. For a long
run: `NUMBA_BOUNDSCHECK=1 NUMBA_CACHE_DIR=FOLDER python tests/test_fuzz.py ROUNDS SEED`.
"""

import os
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np

import nextword
from nextword import NextwordError
from nextword.files import cache_folder
from nextword.model.pages import PAGE_CELLS, Pages, fill_checksums, pages_for
from nextword.text.tokenizer import token_spans, tokenize

MODEL = Path(__file__).parent / "fixtures" / "model-v1.nextword"
PIECES = [*"aZ1 \n.@#'’/:-_+,", "www.", "://", ".com", "ß", "é", "\u0301", "😀", "\ud83d", "\uffff"]
TEXTS = ["", "forest cab the b", "kitchen ", "zzz foresst b", "Bre"]
ARPA = (
    b"\\data\\\nngram 1=4\nngram 2=2\nngram 3=1\n"
    b"\\1-grams:\n-99 <s> -1\n-1 </s>\n-.5 a -.2\n-.6 b -.1\n"
    b"\\2-grams:\n-.2 <s> a -.1\n-.3 a b -.1\n\\3-grams:\n-.1 <s> a b\n\\end\\\n"
)


def mutated(content, chance, within=None):
    content = bytearray(content)
    for _ in range(chance.randint(1, 3)):
        at, other = (chance.randrange(within or len(content)) for _ in range(2))
        new = chance.choice([chance.randbytes(8), b"9" * 8, b"-1 \n" * 2, content[other:][:8]])
        new = new[: min(chance.choice([1, 1, 8]), len(content) - at)]
        content[at : at + len(new)] = new
    return content


def with_valid_checksums(content):
    cells = np.frombuffer(content, np.uint64).copy()
    count = next(n for n in range(len(cells) // PAGE_CELLS + 2) if pages_for(len(cells) - n) == n)
    fill_checksums(Pages(cells, np.zeros(count, np.uint8)), 0, len(cells) - count)
    return cells.tobytes()


def use(predictor):
    for text in TEXTS:
        assert all(0 <= found.probability <= 1.001 for found in predictor.suggest(text, 50))
    predictor.rank("forest the", ["bear", "ball", "zz"])
    predictor.model.tables()


def fuzz(rounds, seed, folder):
    chance, outcomes, predictor = random.Random(seed), Counter(), nextword.load(MODEL)
    model = MODEL.read_bytes()

    def attempt(kind, content, opener):
        path = folder / "input"
        path.unlink(missing_ok=True)
        path.write_bytes(content)
        try:
            use(opener(path))
            outcomes[kind, "read"] += 1
        except NextwordError:
            outcomes[kind, "refused"] += 1

    for _ in range(rounds):
        for _ in range(20):
            text = "".join(chance.choices(PIECES, k=chance.choice([3, 12, 700])))
            assert all(tokenize(text))
            assert all(0 <= found.start <= len(text) for found in predictor.suggest(text))
            noise = np.frombuffer(chance.randbytes(chance.randrange(12)), np.uint8)
            assert (token_spans(noise)[:, 2] <= len(noise)).all()
        output = folder / "out.nextword"
        attempt("arpa", mutated(ARPA, chance), lambda path, o=output: nextword.import_arpa(path, o))
        forged = mutated(model, chance, chance.choice([4000, 40_000, None]))
        attempt("model", with_valid_checksums(forged), nextword.load)
    return outcomes


def test_no_input_crashes_hangs_or_reads_out_of_bounds():
    cache = cache_folder() / "bounds-checked"
    checked = os.environ | {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(cache)}
    command = [sys.executable, __file__, "200", "0"]
    done = subprocess.run(command, env=checked, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stderr
    assert len(done.stdout.splitlines()) == 4, "each kind of file should be read, and refused"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(*fuzz(*map(int, sys.argv[1:]), Path(scratch)).items(), sep="\n")
