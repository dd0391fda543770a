import numpy as np
import pytest

from nextword.kernels import kernel
from nextword.simd import aligned, rows_of


@pytest.mark.parametrize("width", [48, 64])
@pytest.mark.parametrize("stored", [np.float32, np.int8, np.float16])
def test_rows_agree_with_numpy(width, stored):
    dot, multiply_add = rows_of(width)

    @kernel
    def both(target, left, right):
        multiply_add(target, 2, right, left)
        return dot(left, right)

    left, right = 9 * np.random.default_rng(0).standard_normal((2, width), np.float32)
    right, target = right.astype(stored), np.zeros(width + 1, np.float32)
    found = both(target, left, right.view(np.uint16) if stored is np.float16 else right)
    assert found == pytest.approx(left @ right, rel=1e-4)
    assert target == pytest.approx([*(2.0 * right + left), 0], abs=1e-4)


def test_an_aligned_copy_is_equal():
    array = np.arange(12, dtype=np.float32).reshape(3, 4)
    assert np.array_equal(copy := aligned(array), array) and copy.ctypes.data % 64 == 0
