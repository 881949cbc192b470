import cuda.tile as ct
import numpy as np
import pytest

from kernels import scale


@pytest.mark.parametrize(("n", "factor"), [(21, 1.7), (16, -0.3)])
def test_scale(n, factor):
    x = np.linspace(-1, 2, n, dtype=np.float32)
    around = np.full(n + 16, 7, dtype=np.float32)
    ct.launch(None, (ct.cdiv(n, 8),), scale, (x, around[:n], factor, 8))
    np.testing.assert_array_equal(around, [*(np.float32(factor) * x), *[7] * 16])
