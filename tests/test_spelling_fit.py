import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from spelling import fit
from spelling.alignment import align
from spelling.pairs import Pair, read_pairs

spellings = st.text("abe", min_size=1, max_size=6)


@given(spellings, spellings)
def test_an_alignment_spells_both_words(meant, typed):
    assume(meant != typed)
    assert ["".join(side) for side in zip(*align(meant, typed), strict=True)] == [meant, typed]


def test_a_swap_is_one_step():
    assert align("the", "teh") == [("t", "t"), ("he", "eh")]


def test_a_rule_needs_several_words_and_is_its_smoothed_rate():
    stems = [f"{letter}l" for letter in "bcfgkps"]
    pairs = [Pair(f"{stem}ant", f"{stem}ent") for stem in stems] + [Pair("qxiz", "quiz")]
    rules = fit.fit_rules(fit.Counts(pairs))
    assert rules["e", "a"] == pytest.approx(7 / (7 + fit.SMOOTHING))
    assert ("u", "x") not in rules
    assert ("en", "an") not in rules  # It says no more than the shorter rule.


def test_only_plain_pairs_with_one_right_word_are_read(tmp_path):
    path = tmp_path / "list.txt"
    path.write_text("Teh->the\nwiuld->would, wild,\n1st->first\n# a comment\n", "utf-8")
    assert read_pairs(path) == [Pair("teh", "the")]
