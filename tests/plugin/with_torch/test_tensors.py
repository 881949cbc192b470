"""PyTorch's tensors and streams in a launch."""

import cuda.tile as ct
import pytest
import torch


@ct.kernel
def double(x, out, TILE: ct.Constant[int]):
    tile = ct.load(x, (ct.bid(0),), (TILE,))
    ct.store(out, (ct.bid(0),), tile + tile)


def run(x, stream=0):
    out = torch.empty_like(x)
    ct.launch(stream, (1,), double, (x, out, 16))
    return out


AT_IMPORT = run(torch.ones(3), torch.cuda.current_stream())


class OnlyDlpack:
    def __init__(self, tensor):
        self.__dlpack__ = tensor.__dlpack__


def test_tensors_on_the_cpu_are_arrays_too():
    x, whole = torch.arange(5, dtype=torch.bfloat16), torch.zeros(10, dtype=torch.bfloat16)
    ct.launch(torch.cuda.current_stream(), (1,), double, (x, whole[1::2], 16))
    torch.cuda.synchronize()
    assert whole.tolist() == [0, 0, 0, 2, 0, 4, 0, 6, 0, 8]


def test_a_module_may_ask_for_a_stream():
    assert AT_IMPORT.tolist() == [2, 2, 2]


@pytest.mark.parametrize("dtype", ["bool", "bfloat16", "float8_e4m3fn", "float8_e5m2"])
def test_dlpack_gives_the_type(dtype):
    @ct.kernel
    def widen(x, out):
        ct.store(out, (0,), ct.load(x, (0,), (4,)).astype(ct.float32))

    x, out = torch.tensor([0, 1, 1.5, -12]).to(getattr(torch, dtype)), torch.zeros(4)
    ct.launch(0, (1,), widen, (OnlyDlpack(x), out))
    assert out.equal(x.float())


def test_a_constant_may_be_pytorchs_dtype():
    @ct.kernel
    def narrow(x, dtype: ct.Constant):
        ct.store(x, (0,), ct.load(x, (0,), (1,)).astype(dtype).astype(ct.float32))

    x = torch.tensor([257.0])
    ct.launch(0, (1,), narrow, (x, torch.bfloat16))
    assert x.item() == 256


def test_torch_compile_works():
    assert torch.compile(lambda x: torch.sin(x), backend="eager")(torch.zeros(1)) == 0


@pytest.mark.filterwarnings("error:Dynamo does not know")  # as it would, inside the plugin
@pytest.mark.parametrize("launches", [False, True])
def test_a_function_with_its_own_gradient_can_be_compiled(launches):
    class Double(torch.autograd.Function):
        @staticmethod
        def forward(context, x):
            return run(x) if launches else 2 * x

        @staticmethod
        def backward(context, gradient):
            return 3 * gradient

    torch.compiler.reset()
    x = torch.ones(1, requires_grad=True)
    out = torch.compile(lambda x: Double.apply(x), backend="aot_eager", fullgraph=not launches)(x)
    out.backward()
    assert (out.item(), x.grad.item()) == (2, 3)


def test_a_compiled_function_may_launch():
    graphs = []

    def backend(graph, inputs):
        graphs.append([node.target for node in graph.graph.nodes if node.op == "call_function"])
        return graph

    compiled = torch.compile(lambda x: torch.cos(run(torch.sin(x))), backend=backend)
    x = torch.arange(5.0)
    assert compiled(x).equal(torch.cos(2 * torch.sin(x)))
    assert graphs == [[torch.sin], [torch.empty_like], [torch.cos]]


def test_a_compiled_function_may_ask_for_a_stream():
    compiled = torch.compile(lambda x: run(x + 1, torch.cuda.current_stream()), backend="eager")
    assert compiled(torch.ones(2)).tolist() == [4, 4]
