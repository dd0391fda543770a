from hypothesis import given
from hypothesis import strategies as st

from nextword.personal.counts import Followers

steps = st.tuples(
    st.text("abé", min_size=1, max_size=3), st.integers(1, 9), st.text("ab", max_size=1)
)


@given(st.lists(steps, max_size=30), st.integers(1, 3))
def test_best_agrees_with_a_scan_between_changes(steps, most):
    followers, plain = Followers(), {}
    for word, weight, prefix in steps:
        followers.put(word, weight)
        plain[word] = weight
        fitting = sorted((w for w in plain if w.startswith(prefix)), key=lambda w: (-plain[w], w))
        total, best = followers.best(prefix, most)
        assert (total, set(best)) == (sum(map(plain.get, fitting)), set(fitting[:most]))
        assert followers.total == sum(plain.values())
