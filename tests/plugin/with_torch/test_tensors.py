"""PyTorch's tensors on the interpreter. scripts/test-torch runs this under the installed plugin."""

import cuda.tile as ct
import torch


@ct.kernel
def double(x, out, TILE: ct.Constant[int]):
    tile = ct.load(x, (ct.bid(0),), (TILE,))
    ct.store(out, (ct.bid(0),), tile + tile)


def test_tensors_on_the_cpu_are_arrays_too():
    x, whole = torch.arange(5, dtype=torch.bfloat16), torch.zeros(10, dtype=torch.bfloat16)
    ct.launch(torch.cuda.current_stream(), (1,), double, (x, whole[1::2], 16))
    assert whole.tolist() == [0, 0, 0, 2, 0, 4, 0, 6, 0, 8]
