import numpy as np
import pytest
import reference
from hypothesis import given
from hypothesis import strategies as st

import nextword
from nextword.model.mass import AllowedWords, offerable_mass
from nextword.model.search import best_words
from nextword.model.trie import match_history, score_tokens

LINES = reference.zipf_lines(6000, 5000)


@pytest.fixture(scope="module", params=[(8, "0"), (16, "0,1"), (32, "0,0,1")])
def model(request, tmp_path_factory):
    bits, prune = request.param
    path = tmp_path_factory.mktemp("search") / "m.nextword"
    return nextword.train(iter(LINES), path, bits=bits, prune=prune, ranker=False)


@given(
    line=st.sampled_from(LINES),
    length=st.integers(0, 5),
    ends=st.tuples(st.floats(0, 1), st.floats(0, 1)) | st.just((0, 1)),
    count=st.sampled_from([1, 3, 40, 10_000]),
    offerable_share=st.sampled_from([0.02, 0.9]),
)
def test_best_words_and_their_mass_agree_with_a_scan(
    model, line, length, ends, count, offerable_share
):
    trie, size = model.model.trie, len(model.model.vocabulary)
    history = model.cursor_after(" ".join(line.split()[:length])).history
    first, stop = sorted(int(end * size) for end in ends)
    offerable = np.random.default_rng(0).random(size) < offerable_share
    scores = {
        word: score_tokens(trie, np.append(history, np.uint32(word)))[-1]
        for word in range(first, stop)
        if offerable[word]
    }
    by_scan = sorted(scores, key=lambda word: (-scores[word], word))[:count]

    matches = match_history(trie, history)
    words, found_scores = best_words(trie, matches, offerable, first, stop, count)
    assert words.tolist() == by_scan
    assert found_scores.tolist() == [scores[word] for word in by_scan]
    offer = AllowedWords.of(trie, offerable)
    for _ in ("filling the block sums", "using them"):
        mass = offerable_mass(trie, matches, offer, first, stop)
        assert mass == pytest.approx(sum(10**score for score in scores.values()), rel=1e-6)
