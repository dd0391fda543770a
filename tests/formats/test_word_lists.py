import gzip
import re
from collections import Counter
from itertools import pairwise

import pytest
import reference
from typer.testing import CliRunner

import nextword
from nextword import NextwordError
from nextword.cli import command_line
from nextword.formats.frequencies import expected_frequencies

LINES = [
    *["We fly to San Francisco with an iPhone."] * 30,
    *["They said shit and #blessed.", "You should kill yourself.", "We read Moby Dick."] * 3,
    "We walk to a café, a park, a shop, the park.",
]


@pytest.mark.parametrize("options", [{"discount": 0.01}, {"method": "katz"}, {"order": 2}])
def test_expected_frequencies_are_those_of_the_text(trained, options):
    lines = [" ".join(line.split()[:4]) for line in reference.zipf_lines(3000, 30)]
    lines += ["san francisco"] * 500
    model = trained(lines, bits=32, **options).model
    counts = Counter(word for line in lines for word in [*line.split(), "</s>"])
    shares, firsts, seconds, pairs = expected_frequencies(model)
    for word in {*counts} - {"</s>"}:
        expected = counts[word] / counts.total()
        assert shares[model.vocabulary.find(word)] == pytest.approx(expected, rel=0.1)
    first, second = map(model.vocabulary.find, ("san", "francisco"))
    [share] = pairs[(firsts == first) & (seconds == second)]
    assert share == pytest.approx(500 / counts.total(), rel=0.1)


def test_androids_list_is_well_formed_and_filtered(trained, tmp_path):
    nextword.export_word_list(trained(LINES, lang="en"), tmp_path / "en.combined.gz")
    _, header, *lines = (
        gzip.decompress((tmp_path / "en.combined.gz").read_bytes()).decode().splitlines()
    )
    assert header.startswith("dictionary=main:en,locale=en,")
    assert all(len(item.split("=")) == 2 for item in header.split(","))
    entries = [re.fullmatch(r"( word|  bigram)=([^,]+),f=(\d+)", line).groups() for line in lines]
    words = {word: int(value) for kind, word, value in entries if kind == " word"}
    assert {"Francisco", "iPhone", "café"} <= set(words)
    assert not {"shit", "Dick", "#blessed", "."} & set(words)
    assert words["Francisco"] > words["park"] > 0
    assert all(words[word] < int(value) <= 255 for kind, word, value in entries if "gram" in kind)
    pairs = {(a[1], b[1]) for a, b in pairwise(entries) if (a[0], b[0]) == (" word", "  bigram")}
    assert ("San", "Francisco") in pairs
    assert ("kill", "yourself") not in pairs


@pytest.mark.parametrize("name", ["en.combined", "en.tsv"])
def test_a_list_can_be_read_back_and_written_again(trained, tmp_path, name):
    trained(LINES, lang="en")
    for _ in range(2):
        arguments = ["export", str(tmp_path / "model.nextword"), "-o", str(tmp_path / name)]
        assert CliRunner().invoke(command_line(), arguments).exit_code == 0
    again = nextword.train(tmp_path / name)
    assert [one.word for one in again.suggest("or f", 2)] in (
        ["fly", "Francisco"],
        ["Francisco", "fly"],
    )
    assert again.suggest("or iph")[0].word == "iPhone"


def test_a_list_of_ones_own_is_kept_and_android_needs_a_language(trained, tmp_path):
    predictor, path = trained(LINES, lang="mixed"), tmp_path / "wordlist.tsv"
    path.write_text("the\t5\nof\t3\n")
    with pytest.raises(NextwordError, match="is a table"):
        nextword.export_word_list(predictor, path, "keyman")
    with pytest.raises(NextwordError, match="Give --lang"):
        nextword.export_word_list(predictor, tmp_path / "a.combined")
