"""Build the starter model: `make starter`, or `python -m starter.build NLTK_DATA WORD_LIST`."""

import argparse
import lzma
from itertools import chain
from pathlib import Path

import nextword
from nextword.prediction.predictor import STARTER_MODEL
from starter.open_text import masc, movie_reviews, state_of_the_union
from starter.spelling import Spelling

GENERATED = Path(__file__).with_name("generated.txt.xz")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nltk_data", type=Path)
    parser.add_argument("word_list", type=Path, help="american-english, of Debian's wamerican")
    parser.add_argument("--output", type=Path, default=STARTER_MODEL)
    arguments = parser.parse_args()
    corpora = arguments.nltk_data / "corpora"
    *cased, reviews = (list(read(corpora)) for read in (masc, state_of_the_union, movie_reviews))
    if not (all(cased) and reviews):
        parser.error(f"{corpora} must hold masc_tagged, state_union and movie_reviews")
    cased.append(lzma.decompress(GENERATED.read_bytes()).decode().splitlines())

    spelling = Spelling(arguments.word_list.read_text("utf-8").split(), chain(*cased))
    text = (spelling.screen(line) for line in chain(*cased, reviews) if line.strip())
    lines = chain(text, spelling.missing_words())
    model = nextword.train(lines, arguments.output, lang="en", max_size="12MB").model
    print(f"{arguments.output}: {model.file.size:,} bytes, {len(model.vocabulary):,} tokens")


if __name__ == "__main__":
    main()
