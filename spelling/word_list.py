"""Write the package's list of English words that are spelled right.

    uv run python -m spelling.word_list /usr/share/dict/{american,british}-english-large

Those are SCOWL's lists, from Debian's wamerican-large and wbritish-large.
"""

import argparse
import gzip
from pathlib import Path

from nextword.candidates.typos.letters import plain_letters
from nextword.text.lexicon import lexicon_path


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("lists", type=Path, nargs="+")
    words = {word for path in parser.parse_args().lists for word in path.read_text("utf-8").split()}
    # A model knows its own names by their capitals, and a possessive is looked up by its stem.
    kept = [word for word in words if word.islower() or word.startswith("I'")]
    kept += [word.translate(plain_letters()) for word in kept]  # `entree` is as right as `entrée`.
    lines = sorted({f"{word.lower()}\n".encode() for word in kept if not word.endswith("'s")})
    lexicon_path("en").write_bytes(gzip.compress(b"".join(lines), mtime=0))


if __name__ == "__main__":
    main()
