"""test_torch.py runs this folder under --tileref-interpret, in the Python that has PyTorch."""

import pytest

from tileref import empties

empties.install()


@pytest.fixture(autouse=True)
def poison():
    empties.use_poison(True)
