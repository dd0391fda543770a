import random

import numpy as np
import pytest
from tiny_llama import write_tiny_llama

from nextword.candidates.neural import store
from nextword.text.tokenizer import GAP
from starter import pack, sample
from starter.spelling import Spelling


def test_tokens_are_drawn_by_their_tempered_probability_among_the_allowed():
    probabilities = np.tile(np.float32([0.5, 0.3, sample.FLOOR / 2, 0.2]), (20_000, 1))
    allowed = np.array([True, False, True, True])
    drawn = sample.draw_tokens(probabilities, allowed, np.random.default_rng(0))
    assert set(drawn.tolist()) == {0, 3}
    assert np.mean(drawn == 3) == pytest.approx(1 / (1 + 2.5 ** (1 / sample.TEMPERATURE)), abs=0.01)


def test_every_prompt_is_filled_in():
    prompts = {sample.draw_prompt(random.Random(seed)) for seed in range(500)}
    assert len(prompts) > 450
    assert not any("{" in prompt for prompt in prompts)


def test_a_seed_fixes_the_sampled_text(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "cache_folder", lambda: tmp_path)
    write_tiny_llama(tmp_path / "tiny")
    sampler = sample.Sampler(str(tmp_path / "tiny"))
    first, again, other = (
        sampler.continue_text("the", np.random.default_rng(n)) for n in (0, 0, 1)
    )
    assert first == again != other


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


def test_labels_repeats_echoes_and_unfinished_sentences_are_dropped():
    prompt = "Chat\nA: Do you want to grab lunch tomorrow?\nB:"
    texts = [
        " Yes please!\nA: do you want to grab lunch\nB: I do. Ask Dr. No and",
        " yes, please\n",
    ]
    assert list(pack.documents([(prompt, texts)])) == ["Yes please!", "I do."]


def test_offensive_lines_are_dropped():
    lines = ["What the fuck, 12 of them?", "A class in Scunthorpe, 12 of them."]
    assert list(pack.without_offensive(lines)) == lines[1:]


def test_slips_are_mended_or_dropped_however_often_they_recur():
    rare = "becuase dont cafe lol Becase meetup"
    spelling = Spelling(["because", "don't", "café", "lot"], ["because lot"] * 99 + [rare] * 3)
    expected = [GAP, "don't", "café", "lol", "Becase", "meetup", GAP]
    assert spelling.screen(f"{rare} once").split(" ") == expected
