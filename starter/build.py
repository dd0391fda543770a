"""Build the starter model: `make starter`, or `python -m starter.build NLTK_DATA_FOLDER`."""

import argparse
import lzma
from itertools import chain
from pathlib import Path

import nextword
from nextword.prediction.predictor import STARTER_MODEL
from starter.open_text import masc, movie_reviews, state_of_the_union

MAX_BYTES = 12_000_000
GENERATED = Path(__file__).with_name("generated.txt.xz")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nltk_data", type=Path)
    corpora = parser.parse_args().nltk_data / "corpora"
    sources = [list(read(corpora)) for read in (masc, state_of_the_union, movie_reviews)]
    if not all(sources):
        parser.error(f"{corpora} must hold masc_tagged, state_union and movie_reviews")
    if GENERATED.exists():
        sources.append(lzma.decompress(GENERATED.read_bytes()).decode().splitlines())
    lines = (line for line in chain(*sources) if line.strip())
    model = nextword.train(lines, STARTER_MODEL, lang="en", prune="0,0,1").model
    print(f"{STARTER_MODEL}: {model.file.size:,} bytes")
    if model.file.size > MAX_BYTES:
        parser.exit(1, f"That is over the limit of {MAX_BYTES:,}.\n")


if __name__ == "__main__":
    main()
