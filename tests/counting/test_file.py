import json
import random
import zlib
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
import reference
from language_samples import SAMPLES
from typer.testing import CliRunner

import nextword
from nextword import NextwordError
from nextword.cli import command_line
from nextword.counting import file as count_file
from nextword.counting import partitions

FIXTURE = Path(__file__).parents[1] / "fixtures" / "version-1.counts"
FIXTURE_LINES = [
    f"{opening} {place}{ending}"
    for opening in ("We flew to", "They walked to", "Welcome to")
    for place in ("New York", "the White House", "a white house", "gate 7")
    for ending in (".", " today!")
]
LINES = [line.title() + " ." * (len(line) % 2) for line in reference.zipf_lines(1500, 300)]


@pytest.fixture
def train(tmp_path):
    def model_bytes(*inputs, **options):
        nextword.train(list(inputs), tmp_path / "m.nextword", **{"ranker": False} | options)
        return (tmp_path / "m.nextword").read_bytes()

    return model_bytes


@pytest.fixture
def text(tmp_path):
    def write(name, lines):
        (tmp_path / name).write_text("".join(f"{line}\n" for line in lines))
        return tmp_path / name

    return write


def counted(path, **options):
    nextword.count(path, path.with_suffix(".counts"), **options)
    return path.with_suffix(".counts")


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"order": 1},
        {"order": 3, "prune": "1,1,2", "bits": 32},
        {"method": "katz", "vocabulary_size": 50},
        {"max_size": "20kB"},
    ],
)
def test_batches_make_the_model_of_one_pass(train, text, monkeypatch, options):
    monkeypatch.setattr(partitions, "_PARTITION_ROWS", 900)
    monkeypatch.setattr("nextword.counting.saving.BLOCK_ROWS", 500)
    a, b, c = (text(f"{part}.txt", LINES[400 * part : 400 * part + 700]) for part in range(3))
    files = counted(a), counted(b, order=6, ranker=False)
    assert train(*files, c, **options) == train(a, b, c, **options)


def test_count_files_can_be_counted_into_one(tmp_path, train, text):
    a, b = text("a.txt", LINES[:900]), text("b.txt", LINES[600:])
    summary = nextword.count([counted(a), counted(b)], tmp_path / "both.counts")
    assert (summary.lines, summary.sampled_lines) == (1800, 1800)
    assert train(tmp_path / "both.counts") == train(a, b)


def test_past_the_cap_only_a_sample_of_the_lines_is_kept(tmp_path, train, text, monkeypatch):
    path = text("a.txt", LINES)
    monkeypatch.setattr("nextword.counting.saving._SAMPLE_WORDS", len(" ".join(LINES).split()) // 4)
    assert 200 < nextword.count(path, tmp_path / "a.counts").sampled_lines < 600
    assert train(tmp_path / "a.counts") == train(path)


def test_the_ranker_learns_from_the_sampled_lines(tmp_path, train, text, monkeypatch):
    monkeypatch.setattr("nextword.training.ranker.network.Trial.helps", True)
    path = text("a.txt", reference.zipf_lines(20_000, 300))
    whole = nextword.train(path, tmp_path / "whole.nextword", ranker=False).model
    ranked = nextword.train(counted(path), tmp_path / "ranked.nextword").model
    assert ranked.settings["ranker"]["tried_on"] > 100
    for ours, theirs in zip(ranked.tables(), whole.tables(), strict=True):
        assert np.array_equal(ours.probabilities, theirs.probabilities)

    plain = nextword.train(counted(path, ranker=False), tmp_path / "plain.nextword").model
    assert "count files" in plain.settings["ranker_left_out"]
    with pytest.raises(NextwordError, match="Give --weight"):
        train(path.with_suffix(".counts"), method="interpolation")


def test_cleaning_must_agree(train, text):
    path, words = text("a.txt", FIXTURE_LINES), text("words.txt", ["to", "new", "york"])
    cleaning = {"drop_punctuation": True, "dictionary": words}
    file = counted(path, **cleaning)
    assert train(file, **cleaning) == train(path, **cleaning)
    with pytest.raises(NextwordError, match=r"--drop-punctuation, but this run has no cleaning"):
        train(file)
    text("words.txt", ["to", "house"])
    with pytest.raises(NextwordError, match="same cleaning options"):
        train(file, **cleaning)


@pytest.mark.parametrize(
    ("counting", "training", "message"),
    [
        ({"order": 3}, {}, "up to order 3, not 5. Give --order 3"),
        ({"lang": "de"}, {}, "several languages"),
        ({}, {"holdout": 0.1}, "no lines can be sampled or held out"),
        ({}, {"sample": 0.5}, "no lines can be sampled or held out"),
        ({"drop_duplicates": True}, {}, "must see all the text"),
    ],
)
def test_what_cannot_be_added_up_is_refused(train, text, counting, training, message):
    with pytest.raises(NextwordError, match=message):
        train(FIXTURE, counted(text("a.txt", FIXTURE_LINES), **counting), **training)


def test_text_in_another_language_is_refused_under_cleaning_too(train, text):
    file = counted(text("a.txt", FIXTURE_LINES), lang="en", drop_stop_words=True)
    train(file, text("short.txt", ["gate 9"]), drop_stop_words=True)
    with pytest.raises(NextwordError, match="several languages"):
        train(file, text("b.txt", SAMPLES["de"]), drop_stop_words=True)


def test_other_files_are_not_overwritten(text):
    path = text("a.txt", FIXTURE_LINES)
    with pytest.raises(NextwordError, match="not a nextword count file"):
        nextword.count(text("b.txt", FIXTURE_LINES), path)


def test_version_1_still_opens(train, text):
    assert train(FIXTURE) == train(text("a.txt", FIXTURE_LINES), lang="en")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda content: content[:20], "incomplete: it has 20 of at least"),
        (lambda content: content[:-1], "incomplete"),
        (lambda content: content + b"\n", "damaged"),
        (lambda content: content[:16] + b"\7" + content[17:], "version 7, from a newer nextword"),
    ],
)
def test_a_spoilt_file_is_named(tmp_path, train, spoil, message):
    (tmp_path / "bad.counts").write_bytes(spoil(FIXTURE.read_bytes()))
    with pytest.raises(NextwordError, match=f"bad.counts .*{message}"):
        train(tmp_path / "bad.counts")


def test_any_changed_bit_is_noticed(tmp_path, train):
    rng, content = random.Random(0), FIXTURE.read_bytes()
    for place in [*range(16, 36), *rng.sample(range(36, len(content)), 100)]:
        spoilt = bytearray(content)
        spoilt[place] ^= 1 << rng.randrange(8)
        (tmp_path / "bad.counts").write_bytes(spoilt)
        with pytest.raises(NextwordError, match=r"bad\.counts"):
            train(tmp_path / "bad.counts")


def forge(content, rng):
    """Change a block's values or an entry of the index, and make the checksums fit."""
    header = count_file._HEADER
    signature, version, offset, *_ = header.unpack_from(content)
    body, index = content[header.size : offset], json.loads(content[offset:])
    sample = index["samples"][0]
    place = rng.choice(
        [index["forms"], index["uses"], *index["rows"] * 3, sample["forms"], sample["tokens"]]
    )
    junk = rng.choice([None, -1, 0, 1, 7, 2**31, 2**70, 1.5, "x", [], {}, [[]], True])
    if (kind := rng.random()) < 0.6:
        values = bytearray(zlib.decompress(content[place[0] : place[0] + place[1]]))
        filled = [at for at, value in enumerate(values) if value or rng.random() < 0.1]
        values[rng.choice(filled)] = rng.choice([0, 1, 2, 10, 12, 255])
        block = zlib.compress(values)
        place[:3] = offset, len(block), zlib.crc32(block)
        body += block
    elif kind < 0.8:
        place[rng.randrange(4)] = junk
    else:
        entry = rng.choice([index, sample])
        entry[rng.choice(sorted(entry))] = junk
    tail = json.dumps(index).encode()
    where = (header.size + len(body), len(tail), zlib.crc32(tail))
    return header.pack(signature, version, *where) + body + tail


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_forged_file_is_refused_or_makes_a_model_that_opens(tmp_path, train):
    rng, made = random.Random(1), 0
    for _ in range(250):
        (tmp_path / "bad.counts").write_bytes(forge(FIXTURE.read_bytes(), rng))
        with suppress(NextwordError):
            train(tmp_path / "bad.counts", method=rng.choice(["kneser-ney", "katz"]))
            made += 1
        if made:
            nextword.load(tmp_path / "m.nextword").predict("welcome to")
    assert 0 < made < 125


def test_the_commands(tmp_path, text):
    path, counts, model = text("a.txt", FIXTURE_LINES), tmp_path / "a.counts", tmp_path / "m"
    for command in (["count", path, "-o", counts, "--json"], ["train", counts, path, "-o", model]):
        result = CliRunner().invoke(command_line(), [*map(str, command), "--memory", "32GB"])
        assert result.exit_code == 0, result.exception
    assert "in 48 lines" in result.stdout
