from hypothesis import given
from hypothesis import strategies as st

from nextword.text.characters import fold
from nextword.text.strings import Strings

# Few letters and long words, so that many share their first chunks.
words = st.lists(
    st.tuples(st.integers(0, 16), st.text("abé", max_size=3)).map(lambda p: "a" * p[0] + p[1])
)


@given(words)
def test_distinct_agrees_with_a_dict(words):
    distinct, ids = Strings.of(words).distinct()
    assert distinct.tolist() == list(dict.fromkeys(words))
    assert distinct.take(ids).tolist() == words


@given(words)
def test_alphabetical_order_agrees_with_sorted(words):
    strings = Strings.of(dict.fromkeys(words))
    assert strings.take(strings.alphabetical_order()).tolist() == sorted(set(words))


@given(st.lists(st.text("aZ’É\u0301ß", max_size=4), min_size=1))
def test_converting_by_script_keeps_the_order(words):
    assert Strings.of(words).convert_by_script(fold).tolist() == [fold(word) for word in words]
