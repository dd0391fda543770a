import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from nextword.bits import cells_for, pack_into, unpack


@given(st.integers(1, 63), st.lists(st.integers(0, 2**63 - 1), max_size=200))
def test_values_of_any_width_come_back(width, numbers):
    values = [number % 2**width for number in numbers]
    cells = np.zeros(cells_for(len(values), width), np.uint64)
    pack_into(cells, 0, np.array(values, np.int64), width)
    assert unpack(cells, 0, len(values), width).tolist() == values
