import cuda.tile as ct
import numpy as np
import pytest

from kernels import scale


@pytest.mark.parametrize("dtype", ["float32", "float16"])
def test_scale(dtype):
    x = np.linspace(-1, 2, 21, dtype=dtype)
    out = np.full_like(x, 7)
    ct.launch(None, (ct.cdiv(len(x), 8),), scale, (x, out, 1.7, 8))
    np.testing.assert_allclose(out, 1.7 * x, rtol=1e-2)
