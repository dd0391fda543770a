import pytest
import reference
from hypothesis import given
from hypothesis import strategies as st

from nextword.text.tokenizer import tokenize


def assert_agrees(model, plain, text):
    stored = reference.stored_distribution(model, text)
    context = ["<s>", *(word if word in stored else "<unk>" for word in tokenize(text))]
    assert stored == pytest.approx({w: plain.probability(w, context) for w in stored}, rel=1e-5)
    assert sum(stored.values()) == pytest.approx(1, abs=1e-5)


@given(reference.corpora, st.integers(1, 6), reference.prunings, reference.contexts)
def test_probabilities_agree_with_the_formula_and_sum_to_one(trained, lines, order, prune, text):
    model = trained(lines, order=order, prune=prune, bits=32).model
    plain = reference.KneserNey(lines, order, prune)
    for context in (text, lines[0], lines[0].rpartition(" ")[0]):
        assert_agrees(model, plain, context)


@pytest.mark.parametrize("prune", [[0], [0, 0, 1], [0, 1, 2]])
def test_estimated_discounts_agree_with_the_formula(trained, prune):
    lines = reference.zipf_lines(1500, 120)
    plain = reference.KneserNey(lines, 4, prune)
    assert plain.discount(3, 1) != 0.5
    model = trained(lines, order=4, prune=prune, bits=32).model
    for line in lines[:6]:
        assert_agrees(model, plain, " ".join(line.split()[:3]))


def test_a_value_worked_out_by_hand(trained):
    # Continuation counts: a 1, b 1, c 1, </s> 2, of 5. Discounts take 2.5, shared by 9 tokens.
    unigram = (1 - 0.5 + 2.5 / 9) / 5
    model = trained(["a b", "a b", "a c"], order=2, bits=32).model
    expected = (2 - 1) / 3 + (1 + 0.5) / 3 * unigram
    assert reference.stored_distribution(model, "a")["b"] == pytest.approx(expected)


@pytest.mark.parametrize(("bits", "error"), [(8, 0.06), (16, 0.0005)])
def test_narrow_values_stay_close(trained, bits, error):
    lines = reference.zipf_lines(500, 100)
    exact = reference.stored_distribution(trained(lines, bits=32).model, "wb wc")
    narrow = reference.stored_distribution(trained(lines, bits=bits).model, "wb wc")
    assert narrow == pytest.approx(exact, rel=error)
