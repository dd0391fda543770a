import random

import numpy as np
import pytest

from nextword.text.tokenizer import GAP, tokenize
from starter import labels, pack
from starter.batches import LABELS, Batch
from starter.spelling import Spelling


@pytest.fixture
def sample():
    return pytest.importorskip("starter.sample", reason="needs the deep extra")


def test_tokens_are_drawn_by_their_tempered_probability_which_is_their_label(sample):
    logits = np.tile(np.log(np.float32([0.2, sample.FLOOR / 10, 0.5])), (20_000, 1))
    chances = np.random.default_rng(0).random(len(logits), np.float32)
    drawn, columns, shares = sample.draw(logits, chances)
    expected = 1 / (1 + 2.5 ** (1 / sample.TEMPERATURE))
    assert set(drawn.tolist()) == {0, 2}
    assert np.mean(drawn == 0) == pytest.approx(expected, abs=0.01)
    assert columns[0, :2].tolist() == [0, 2]
    assert shares[0, :3] == pytest.approx([expected, 1 - expected, 0], abs=1e-4)


def test_every_prompt_is_filled_in(sample):
    prompts = {sample.draw_prompt(random.Random(seed)) for seed in range(500)}
    assert len(prompts) > 450
    assert not any("{" in prompt for prompt in prompts)


def test_the_teacher_s_attention_agrees_with_plain_numpy():
    from starter.attention import HEAD, attend

    chance, tokens = np.random.default_rng(0), 7
    heads = chance.standard_normal((tokens, 10, HEAD), np.float32)  # 6 queries, 2 keys, 2 values.
    angles = chance.uniform(0, 6, (tokens, HEAD // 2))
    turned = (heads[..., : HEAD // 2] + 1j * heads[..., HEAD // 2 :]) * np.exp(1j * angles)[:, None]
    keys, values = turned[:, 6:8].repeat(3, 1), heads[:, 8:].repeat(3, 1)
    scores = np.einsum("qhd,khd->hqk", turned[:, :6], keys.conj()).real / HEAD**0.5
    weights = np.tril(np.exp(scores))
    expected = np.einsum("hqk,khd->qhd", weights / weights.sum(2, keepdims=True), values)

    rotations = np.stack([np.cos(angles), np.sin(angles)], 1).astype(np.float32)
    slots, memory = (
        np.tile(chance.permutation(tokens), (tokens, 1)),
        np.zeros((9, 2, 2, HEAD), "u2"),
    )
    found = attend(heads, np.arange(tokens), slots, rotations, memory)
    assert found == pytest.approx(expected, abs=0.01)


def test_labels_average_to_the_teacher_s_probabilities_of_whole_words():
    """After `so`, the teacher has ` I` 0.6 and ` we` 0.4. A third of its ` I` go on to be `I'm`."""
    pieces, chance = ["so", " I", " we", "'m", "\n"], np.random.default_rng(0)
    batch = Batch.empty(["Scene\n"], 3000, 4)
    for row, ending in enumerate(chance.choice(3, 3000, p=[0.4, 0.2, 0.4])):
        tokens = [0, *([1], [1, 3], [2])[ending], 4]
        batch.tokens[row, : len(tokens)], batch.lengths[row] = tokens, len(tokens)
    batch.labels[:, 1, :2], batch.shares[:, 1, :2] = [1, 2], [0.6, 0.4]
    steps, steps_of = labels.find_steps([batch], pieces)
    row_of = {"so": 0, "i": 1, "i'm": 2, "we": 3, "</s>": 4}
    copies = [(line, own) for line, every in steps_of.items() for own in every]
    text = np.array([row_of[t] for line, _ in copies for t in tokenize(line + "\n")], np.uint16)
    found = labels.word_labels(steps, np.concatenate([own for _, own in copies]), text, pieces)
    rows, weights = found.rows[found.of_token[1::3]], found.weights[found.of_token[1::3]]
    assert rows.shape[1] == LABELS + 2
    means = np.bincount(rows.ravel(), weights.ravel()) / 3000
    assert means[1:4] == pytest.approx([0.4, 0.2, 0.4], abs=0.02)
    assert np.bincount(rows[0], weights[0], 4)[3] == pytest.approx(0.4, abs=0.01)


@pytest.mark.parametrize(
    "line",
    [
        "You can always write to me at ann@example.org if you like.",
        "You can always call me on (555) 010-0199 if you would like to talk about it.",
        "There is more on example.com about all this.",
        "We have moved to 12 Example Street this week.",
        "Posted by someone in the morning",
        "Local News And Weather",
        "and so it goes on and on and on and on and on for ever",
    ],
)
def test_contact_details_and_junk_are_dropped(line):
    assert list(
        pack.documents([("", [f"{line}\nOur team won that game 3-1 back in 2012.\n"])])
    ) == ["Our team won that game 3-1 back in 2012."]


def test_labels_long_repeats_echoes_and_unfinished_sentences_are_dropped():
    prompt = "Chat\nA: Do you want to grab lunch tomorrow?\nB:"
    texts = [
        " Yes please!\nA: do you want to grab lunch\nB: I do. Ask Dr. No and",
        " yes, please\n",
        *[" We could meet by the old clock tower at noon, then.\n"] * 2,
    ]
    assert list(pack.documents([(prompt, texts), ("Chat\n\tSee you", [" soon!\n"])])) == [
        "Yes please!",
        "I do.",
        "yes, please",
        "We could meet by the old clock tower at noon, then.",
        "See you soon!",
    ]


def test_offensive_lines_are_dropped():
    lines = ["What the fuck, 12 of them?", "A class in Scunthorpe, 12 of them."]
    assert list(pack.without_offensive(lines)) == lines[1:]


def test_slips_are_mended_or_dropped_however_often_they_recur():
    rare = "becuase dont cafe lol Becase meetup"
    spelling = Spelling(["because", "don't", "café", "lot"], ["because lot"] * 99 + [rare] * 3)
    expected = [GAP, "don't", "café", "lol", "Becase", "meetup", GAP]
    assert spelling.screen(f"{rare} once").split(" ") == expected


def test_names_take_the_one_case_that_the_lists_have():
    text = ["BITCOIN on github, said bill to ur tiktok friend"] * 3
    spelling = Spelling(["Bitcoin", "GitHub", "Bill", "bill", "Ur"], text, todays_words=["TikTok"])
    assert spelling.screen(text[0]) == "Bitcoin on GitHub, said bill to ur TikTok friend"


def test_pieces_of_words_and_words_run_together_are_dropped():
    text = ["So a lot of us didn alot x_y theres there's"] * 3 + ["So there's"]
    spelling = Spelling(["a", "lot", "of", "us", "so", "didn't", "there's"], text)
    assert spelling.screen(text[0]).split(" ")[5:] == [GAP, GAP, GAP, "there's", "there's"]
