"""Time a keystroke beside Onboard, and a whole `nextword predict` process.

    uv run python -m benchmarks.keystrokes CORPUS WORK

WORK holds the models that training.py left there. Onboard's is made on the first run, in minutes.
"""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

import nextword
from benchmarks.processes import NEXTWORD, median_run, run, unpacked

LINES_A_FILE = 400
PEER_KEYSTROKES = 1000


def microseconds(predictor: nextword.Predictor, texts: list[str]) -> list[float]:
    taken = []
    for text in texts:
        began = time.perf_counter()
        predictor.suggest(text, k=3)
        taken.append(1e6 * (time.perf_counter() - began))
    return taken


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("work", type=Path)
    corpus, work = vars(parser.parse_args()).values()
    lines = [
        line
        for file in sorted(corpus.glob("dev/en_US.*.txt"))
        for line in file.read_text("utf-8").split("\n")[:LINES_A_FILE]
    ]
    texts = [line[:end] for line in lines for end in range(len(line))]

    peer = Path(__file__).with_name("onboard_peer.py")
    command = ["/usr/bin/python3", peer, work / "onboard.lm", *unpacked(corpus, "en_US", work)]
    sample = json.dumps(texts[:: len(texts) // PEER_KEYSTROKES])
    timed = subprocess.run(command, input=sample, stdout=subprocess.PIPE, text=True, check=True)
    peer_median, peer_slowest = np.percentile(json.loads(timed.stdout), [50, 99])
    print(f"Onboard: median {peer_median:,.0f} µs, 99% {peer_slowest:,.0f} µs")

    whole = " ".join(lines) * 6
    ends = range(1_000_000, 1_000_500)
    for name in ("plain", "default", "starter"):
        model = None if name == "starter" else work / f"{name}.nextword"
        predictor = nextword.load(model)
        predictor.suggest("warm up ")
        median, slowest = np.percentile(microseconds(predictor, texts), [50, 99])
        print(
            f"{name}: median {median:.1f} µs, 99% {slowest:.1f} µs over {len(texts):,} keystrokes; "
            f"{peer_median / median:,.0f}x Onboard"
        )
        # Making the long text empties the processor's cache, so it is made for both lengths.
        for label, length in [("a paragraph of 600 characters", 600), ("1 MB", 1_000_000)]:
            cut = (whole[end - 1_000_000 : end][-length:] for end in ends)
            taken = [microseconds(predictor, [text]) for text in cut]
            print(f"  after {label}: {np.median(taken):.1f} µs")
        predict = (NEXTWORD, "predict", "thanks for the", *(["--model", model] if model else []))
        with tempfile.TemporaryDirectory() as empty_cache:
            first = run(*predict, NEXTWORD_CACHE=empty_cache).seconds
        print(f"  process: {median_run(7, *predict).seconds:.2f} s; first run {first:.1f} s")


if __name__ == "__main__":
    main()
