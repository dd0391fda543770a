"""Filter the sampled text and add it to `generated.txt.xz`, one document a line.

uv run python -m starter.pack FOLDER
"""

import argparse
import lzma
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from nextword.candidates.neural.tokens import Tokens
from nextword.files import replacing
from nextword.text.offensive import is_offensive
from nextword.text.tokenizer import tokenize
from starter.batches import MODEL, read_batches, split_prompt, teacher_folder

GENERATED = Path(__file__).with_name("generated.txt.xz")
MAX_BYTES = 25_000_000

_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)*")
_LABEL = re.compile(r"\A(?:[-—]+ ?|(?:Tweet|Me|Them|[A-D]) ?: ?)+")
_SENTENCE_END = re.compile(r"""[.!?]+["”)]*(?= +["“(]?[A-Z]|\Z)""")
_ABBREVIATED = re.compile(r"\b(?:[A-Z]|Mr|Mrs|Ms|Dr|St|Sen|Rep|Gov|vs)\.\Z")
_CONTACT_DETAILS = re.compile(
    r"""
    @ | https?: | \bwww\b | \w\.\s?(?:com|org|net|edu|gov|info|co\.uk)\b | \bdot\ com\b
    | \b(?:gmail|hotmail)\b
    | \d{3}[)\s.-]+\d{4} | \d{5} | (?:\d[\s().-]{0,2}){9} | \b[18]-?800-   # telephones, postcodes
    | \bP\.?\ ?O\.?\ Box
    | \b\d+\ (?:[\w.]+\ ){1,3}(?-i:St|Street|Ave|Avenue|Rd|Road|Blvd|Boulevard|Drive|Dr|Lane|Way)\b
    """,
    re.VERBOSE | re.IGNORECASE,
)
_PAGE_FURNITURE = re.compile(
    r"""
    \A(?:posted|labels?|tags?|filed|subject|re|from|to|date|sent|by|source|photo|copyright)\b
      \ ?(?::|by|on|in|at\ \d)
    | \A\w+day,\ \w+\ \d+,\ \d{4} | \b\d+\ comments?\b | all\ rights\ reserved
    | (.)\1{5} | \b(\w.{0,30}?)(?:\W+\2\b){3}   # stuck on a character or a phrase
    """,
    re.VERBOSE | re.IGNORECASE,
)
_ECHOED_WORDS = 5
_REPEATED_WORDS = 8
_LEAST_WORDS = 2


def read_generated() -> list[str]:
    return lzma.decompress(GENERATED.read_bytes()).decode().splitlines()


def finished_lines(prompt: str, text: str) -> Iterator[str]:
    """Yield the lines of a continuation, without their labels or a last, unfinished sentence."""
    opening = split_prompt(prompt)[1]
    *lines, last = (opening + text).split("\n")
    ends = (end.end() for end in _SENTENCE_END.finditer(last))
    lines.append(last[: max((e for e in ends if not _ABBREVIATED.search(last[:e])), default=0)])
    for line in lines:
        line = " ".join(_LABEL.sub("", line.strip()).split())
        is_quoted = line.startswith('"') and '"' not in line[1:-1]
        yield line.strip('"') if is_quoted and opening == '"' else line


def is_prose(line: str) -> bool:
    words = _WORD.findall(line)
    is_heading = line[-1:].isalnum() and 3 * sum(map(str.islower, words)) < len(words)
    return (
        len(words) >= _LEAST_WORDS
        and sum(map(len, words)) > 0.55 * len(line)
        and len(set(words)) > 0.45 * len(words)
        and not is_heading
        and not _CONTACT_DETAILS.search(line)
        and not _PAGE_FURNITURE.search(line)
    )


def documents(batches: Iterable[tuple[str, list[str]]]) -> Iterator[str]:
    """Yield the clean lines that repeat neither their prompt nor, unless short, an earlier line."""
    seen: set[int] = set()
    for prompt, texts in batches:
        echoes = set().union(
            *(_runs(line, _ECHOED_WORDS) for line in split_prompt(prompt)[0].split("\n"))
        )
        for line in (line for text in texts for line in finished_lines(prompt, text)):
            runs = _runs(line, _REPEATED_WORDS)
            is_repeat = len(runs) > 1 and 2 * len(runs & seen) > len(runs)
            if is_prose(line) and not is_repeat and echoes.isdisjoint(_runs(line, _ECHOED_WORDS)):
                seen |= runs
                yield line


def _runs(line: str, length: int) -> set[int]:
    """Return a hash of each run of `length` words, or of the whole line if it is shorter."""
    words = tuple(_WORD.findall(_LABEL.sub("", line).casefold()))
    return {hash(words[at : at + length]) for at in range(max(len(words) - length, 0) + 1)}


def without_offensive(lines: Iterable[str]) -> Iterator[str]:
    verdicts: dict[str, bool] = {}
    for line in lines:
        tokens = tokenize(line)
        for token in set(tokens).difference(verdicts):
            verdicts[token] = not is_offensive(token, "en")
        if all(map(verdicts.get, tokens)):
            yield line


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--output", type=Path, default=GENERATED)
    args = parser.parse_args()

    pieces = Tokens(teacher_folder(MODEL)).texts
    samples = (
        (prompt, ["".join(pieces[token] for token in tokens) for _, tokens in rows])
        for batch in read_batches(args.folder)
        for prompt, rows in groupby(batch.rows(), itemgetter(0))
    )
    old = read_generated()
    known = set(old)
    lines = [*old, *(line for line in without_offensive(documents(samples)) if line not in known)]
    packed = lzma.compress("".join(f"{line}\n" for line in lines).encode())
    if not lines or len(packed) > MAX_BYTES:
        parser.exit(1, f"{args.folder} gives {len(lines):,} lines in {len(packed):,} bytes.\n")
    with replacing(args.output) as file:
        file.write(packed)
    words = sum(len(_WORD.findall(line)) for line in lines)
    print(f"{len(lines):,} lines, {words:,} words, {len(packed):,} bytes")


if __name__ == "__main__":
    main()
