import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from tiny_llama import distance, write_tiny_llama

from nextword.candidates.neural.network import KeyValueCache, OnnxNetwork
from nextword.candidates.neural.reader import CachedNetwork
from nextword.candidates.neural.store import converted_model

ROUNDING = 0.025
"""What 8-bit weights may cost. A change of one early token moves several times as much."""


@pytest.fixture
def reader(tiny):
    return CachedNetwork(OnnxNetwork(converted_model(tiny.folder), threads=1), capacity=200)


@pytest.mark.parametrize(("dtype", "tied"), [("BF16", True), ("F16", False), ("F32", True)])
def test_the_graph_agrees_with_numpy(tmp_path, dtype, tied):
    forward = write_tiny_llama(tmp_path / "model", dtype, tie_word_embeddings=tied)
    cache = KeyValueCache(OnnxNetwork(converted_model(tmp_path / "model"), threads=1), capacity=16)
    tokens = [0, 40, 270, 7, 99, 300]
    assert distance(cache.extend(np.array([tokens]), 0)[0], forward(tokens)) < ROUNDING
    assert distance(cache.extend(np.array([[12]]), 6)[0], forward([*tokens, 12])) < ROUNDING
    assert distance(forward(tokens), forward([0, 41, *tokens[2:]])) > 2 * ROUNDING


def test_rival_branches_do_not_see_each_other(tiny, reader):
    context, branches = (0, 5, 6), [(7,), (), (8, 9), (8, 10, 11), (9,)]
    for branch, answer in zip(branches, reader.after(context, branches), strict=True):
        assert distance(answer, tiny.forward(context + branch)) < ROUNDING
    assert reader.passes == 2


def edit_and_check(reader, forward, seed):
    chance, text = random.Random(seed), [0]
    for _ in range(40):
        action = chance.choice(["type", "type", "backspace", "move", "paste"])
        if action in ("backspace", "move"):
            del text[
                max(1, len(text) - 1) if action == "backspace" else chance.randint(1, len(text)) :
            ]
        else:
            text = (text + chance.choices(range(300), k=1 if action == "type" else 70))[:190]
        branch = tuple(chance.choices(range(300), k=chance.randrange(3)))
        [answer] = reader.after(tuple(text), [branch])
        assert distance(answer, forward([*text, *branch])) < ROUNDING


def test_the_cache_follows_typing_backspace_and_the_cursor(tiny, reader):
    edit_and_check(reader, tiny.forward, seed=0)


def test_more_typists_than_caches_may_share_a_reader(tiny, reader):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda seed: edit_and_check(reader, tiny.forward, seed), range(6)))


def test_two_typists_do_not_make_it_read_their_texts_again(reader):
    texts = [(0, *[token] * 150) for token in (5, 6)]
    for text in texts:
        reader.after(text, [()])
    before = reader.passes
    for text in texts:
        reader.after((*text, 9), [()])
    assert reader.passes - before == 2


def test_recent_answers_are_reused_and_old_ones_forgotten(reader):
    for token in range(300):
        reader.after((0, token), [()])
    reader.after((0, 299), [()])
    assert reader.passes == 300
    reader.after((0, 0), [()])
    assert reader.passes == 301
