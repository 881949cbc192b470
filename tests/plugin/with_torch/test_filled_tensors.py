"""Every empty tensor is filled, and PyTorch notices nothing else."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest
import torch
from torch._subclasses import FakeTensorMode
from torch.fx.experimental.proxy_tensor import make_fx
from torch.utils._python_dispatch import TorchDispatchMode

from tileref import empties

X = torch.ones(2, 3)
DTYPES = sorted(
    {value for value in vars(torch).values() if isinstance(value, torch.dtype)}, key=str
)
WAYS = {
    "empty": lambda: torch.empty(2, 3),
    "empty_like": lambda: torch.empty_like(X.T),
    "empty_strided": lambda: torch.empty_strided((2, 3), (8, 2)),
    "overlapping": lambda: torch.empty_strided((2, 3), (0, 1)),
    "new_empty": lambda: X.new_empty(()),
    "new_empty_strided": lambda: X.new_empty_strided((2,), (3,)),
    "channels_last": lambda: torch.empty(2, 3, 4, 5, memory_format=torch.channels_last),
    "constructor": lambda: torch.Tensor(3),
    "operator": lambda: torch.ops.aten.empty.memory_format([3]),
    "inference": torch.inference_mode()(lambda: torch.empty(3)),
    "thread": lambda: ThreadPoolExecutor().submit(torch.empty, 3).result(),
}


def like(x):
    return torch.empty_like(x)


def storage_of(tensor, dtype):
    return torch.tensor([], dtype=dtype).set_(tensor.untyped_storage())


def is_poison(tensor):
    return tensor.numel() > 0 and tensor.isnan().all()


@pytest.mark.parametrize("way", WAYS)
def test_every_way_gives_poison_or_zeros(way):
    assert is_poison(storage_of(WAYS[way](), torch.float32))
    empties.use_poison(False)
    assert not storage_of(WAYS[way](), torch.uint8).any()


@pytest.mark.filterwarnings("ignore:ComplexHalf")
@pytest.mark.parametrize("dtype", [dtype for dtype in DTYPES if ".q" not in str(dtype)], ids=str)
def test_every_type_is_filled(dtype):
    tensor = torch.empty(64, dtype=dtype)
    if dtype.is_complex or (dtype.is_floating_point and dtype != torch.float4_e2m1fn_x2):
        assert is_poison(tensor.to(torch.complex64))
    else:
        assert storage_of(tensor, torch.uint8)[0] == (1 if dtype == torch.bool else 91)
    empties.use_poison(False)
    assert not storage_of(torch.empty(64, dtype=dtype), torch.uint8).any()


def test_the_default_device_holds():
    with torch.device("meta"):
        assert torch.empty(4).is_meta and torch.empty_strided((4,), (1,)).is_meta
    torch.set_default_device("meta")
    try:
        assert torch.empty(4).is_meta and is_poison(torch.empty(4, device="cpu"))
    finally:
        torch.set_default_device(None)


def test_modes_see_the_call_and_not_the_fill():
    seen = []

    class Functions(torch.overrides.TorchFunctionMode):
        def __torch_function__(self, function, types, args=(), kwargs=None):
            seen.append(function)
            return function(*args, **kwargs or {})

    class Operators(TorchDispatchMode):
        def __torch_dispatch__(self, operator, types, args=(), kwargs=None):
            seen.append(operator)
            return operator(*args, **kwargs or {})

    with Functions():
        first = torch.empty(3)
    with Operators():
        second = torch.empty(3)
    assert seen == [torch.empty, torch.ops.aten.empty.memory_format]
    assert is_poison(first) and is_poison(second)


@pytest.mark.parametrize("backend", ["eager", "aot_eager"])
def test_torch_compile_makes_one_graph(backend):
    torch.compiler.reset()
    torch._dynamo.utils.counters.clear()
    assert is_poison(torch.compile(like, backend=backend, fullgraph=True)(X))
    assert torch._dynamo.utils.counters["stats"]["unique_graphs"] == 1


def test_torch_compile_does_not_compile_the_fill():
    graphs = []

    def eager_part(x):
        return torch.empty_like(x)

    eager_part = torch.compiler.disable(eager_part, recursive=False)
    compiled = torch.compile(lambda x: eager_part(x), backend=lambda g, _: graphs.append(g) or g)
    assert is_poison(compiled(X)) and not graphs


@pytest.mark.filterwarnings("ignore:.*torch.jit")
def test_torchscript_and_tracers_see_no_fill():
    scripted, traced = torch.jit.script(like), torch.jit.trace(like, X, check_trace=False)
    graphs = torch.fx.symbolic_trace(like), make_fx(like)(X)
    for function in (scripted, traced, *graphs):
        assert is_poison(function(X))
        assert "empty_like" in function.code and "fill" not in function.code


def test_tensors_with_no_dense_memory_are_left_alone():
    with mock.patch.object(empties, "_fill_tensor") as fill:
        assert torch.empty(1 << 50, device="meta").is_meta and not torch.empty(0, 3).numel()
        assert not torch.empty(3, 3, layout=torch.sparse_coo)._nnz()
        with FakeTensorMode():
            assert torch.empty(1 << 50).numel() == 1 << 50
    fill.assert_not_called()
    assert X.to_sparse().to_dense().equal(X)


def test_out_is_returned_as_it_is():
    out = torch.ones(3)
    assert torch.empty(3, out=out) is out and out.tolist() == [1, 1, 1]


def test_autograd_and_transforms_see_no_fill():
    leaf = torch.empty(3, requires_grad=True)
    assert leaf.is_leaf and leaf._version == 0 and is_poison(leaf)
    assert is_poison(torch.vmap(like)(X))
    assert torch.func.grad(lambda x: like(x).copy_(x).sum())(X).equal(X)


def test_functions_and_tensors_can_be_pickled():
    assert pickle.loads(pickle.dumps(torch.empty)) is torch.empty
    assert pickle.loads(pickle.dumps(X)).equal(X) and copy.deepcopy(X).equal(X)


def test_a_layer_is_initialised_as_ever():
    def weights(wanted):
        empties.use_poison(wanted)
        torch.manual_seed(0)
        return torch.nn.Linear(4, 4).weight

    assert weights(True).equal(weights(False)) and 0 < weights(True).abs().max() <= 0.5


def test_a_subclass_can_be_constructed():
    class Mine(torch.Tensor):
        pass

    mine = Mine([1, 2])
    assert type(mine) is Mine and mine.tolist() == [1, 2] and mine._base is None
    assert is_poison(Mine(3))
    leaf = torch.ones(2, requires_grad=True)
    Mine(leaf).sum().backward()
    assert leaf.grad.tolist() == [1, 1]


def test_numba_still_knows_numpys_functions():
    import numba
    import numpy as np

    assert numba.njit(lambda: np.empty_like(np.empty(3)).size)() == 3
