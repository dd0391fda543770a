"""Time training beside KenLM, and compare the models' sizes and perplexities.

uv run python -m benchmarks.training CORPUS WORK KENLM_BIN
"""

import argparse
import re
import subprocess
from multiprocessing import Pool
from pathlib import Path

from benchmarks.processes import NEXTWORD, median_run, run, unpacked

TRAIN = (NEXTWORD, "train", "--order", 5, "--prune", "0,0,1")


def write_tokens(files: list[Path], target: Path) -> None:
    """Write nextword's tokens for KenLM, which has no tokenizer and forbids `<unk>` as input."""
    from nextword.corpus import open_corpus
    from nextword.text.tokenizer import tokenize

    with target.open("w") as out:
        for source in open_corpus(files).sources:
            for block in source.blocks():
                text = " ".join(tokenize(block.decode())).replace("<unk>", "<long>") + " "
                out.writelines(f"{line}\n" for line in text.split("</s> ") if line)


def our_perplexity(model: Path, files: list[Path]) -> float:
    import nextword
    from nextword.corpus import open_corpus
    from nextword.evaluation.perplexity import line_surprise

    text = b"".join(block for source in open_corpus(files).sources for block in source.blocks())
    lines = text.decode().split("\n")
    surprise, tokens, _ = line_surprise(nextword.load(model).model, lines).sum(axis=0)
    return 10 ** (surprise / tokens)


def kenlm_perplexity(query: Path, model: Path, tokens: Path) -> float:
    command = [query, "-v", "summary", model]
    report = subprocess.run(command, input=tokens.read_bytes(), capture_output=True, check=True)
    return float(re.search(rb"Perplexity including OOVs:\s+(\S+)", report.stdout)[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("corpus", "work", "kenlm"):
        parser.add_argument(name, type=Path)
    arguments = parser.parse_args()
    work, kenlm = arguments.work, arguments.kenlm
    files = unpacked(arguments.corpus, "en_US", work)
    dev = sorted(arguments.corpus.glob("dev/en_US.*.txt"))
    tokens, dev_tokens = work / "tokens.txt", work / "dev_tokens.txt"
    # A child's peak memory counts its parent's, so this process stays small.
    with Pool(2) as pool:
        pool.starmap(write_tokens, [(files, tokens), (dev, dev_tokens)])

    arpa, trie = work / "kenlm.arpa", work / "kenlm.trie"
    options = ("-o", 5, "--prune", 0, 0, 1, "-S", "8G", "-T", work)
    estimate = run(kenlm / "lmplz", *options, "--text", tokens, "--arpa", arpa)
    build = run(kenlm / "build_binary", "-q", 8, "-b", 8, "-a", 22, "trie", arpa, trie)
    peer_seconds = estimate.seconds + build.seconds
    with arpa.open() as file:
        ngrams = sum(map(int, re.findall(r"ngram \d=(\d+)", file.read(200))))
    print(f"{ngrams:,} n-grams; KenLM's steps take {estimate.seconds:.1f} + {build.seconds:.1f} s")

    def report(name: str, seconds: float, megabytes: float, model: Path) -> None:
        size = model.stat().st_size
        print(
            f"{name:22} {seconds:5.2f} s  {peer_seconds / seconds:4.1f}x  {megabytes:5.0f} MB peak"
            f"  {size / 1e6:5.1f} MB  {size / ngrams:.2f} bytes an n-gram"
        )

    print("Targets: 10x with --no-ranker, and 3x by default")
    report("KenLM", peer_seconds, max(estimate.megabytes, build.megabytes), trie)
    plain, wide, ranked = (work / f"{name}.nextword" for name in ("plain", "wide", "default"))
    run(*TRAIN, *files, "-o", wide, "--no-ranker", "--bits", 32)
    packed = sorted(arguments.corpus.glob("train/en_US.*.txt.xz"))
    for name, inputs, model, flags in [
        ("nextword --no-ranker", files, plain, ["--no-ranker"]),
        ("  from xz files", packed, plain, ["--no-ranker"]),
        ("nextword", files, ranked, []),
    ]:
        report(name, *median_run(3, *TRAIN, *inputs, "-o", model, *flags), model)

    for bits, ours, theirs in [(32, wide, arpa), (8, plain, trie)]:
        peer = kenlm_perplexity(kenlm / "query", theirs, dev_tokens)
        print(f"Perplexity, {bits} bits: {our_perplexity(ours, dev):.3f}; KenLM {peer:.3f}")


if __name__ == "__main__":
    main()
