"""With no GPU, a tensor is where the test put it, and says so."""

import copy
import io
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from test_tensors import run

GPU = torch.device("cuda:0")
HOST = torch.ones(3)
DEVICE = torch.ones(3, device="cuda")


def saved(tensor):
    file = io.BytesIO()
    torch.save(tensor, file)
    return io.BytesIO(file.getvalue())


def within(device, action):
    with torch.device(device):
        return action()


ON_GPU = {
    "at import": lambda: DEVICE,
    "index": lambda: torch.ones(3, device=0),
    "device": lambda: torch.ones(3, device=torch.device(0)),
    "of another": lambda: torch.ones(3, device=DEVICE.device),
    "cuda": lambda: HOST.cuda(),
    "cuda with options": lambda: HOST.cuda(0, non_blocking=True),
    "to": lambda: HOST.to("cuda:0", torch.float16),
    "to by keyword": lambda: HOST.to(device=GPU),
    "to another": lambda: HOST.to(DEVICE),
    "to a type": lambda: DEVICE.to(torch.int8),
    "type_as": lambda: HOST.type_as(DEVICE),
    "type": lambda: HOST.type("torch.cuda.HalfTensor"),
    "legacy type": lambda: HOST.type(torch.cuda.FloatTensor),
    "list": lambda: torch.tensor([1, 1, 1], device="cuda"),
    "numpy": lambda: torch.as_tensor(np.ones(3), device="cuda"),
    "as_tensor": lambda: torch.as_tensor(HOST, device="cuda"),
    "like": lambda: torch.ones_like(DEVICE),
    "new": lambda: DEVICE.new_ones(3),
    "view": lambda: DEVICE[None].T[:, 0],
    "with a scalar": lambda: torch.tensor(1.0) * DEVICE,
    "from a list": lambda: torch.cat([DEVICE[:1], DEVICE[1:]]),
    "in a tuple": lambda: DEVICE.sort().values,
    "sparse": lambda: DEVICE.to_sparse().to_dense(),
    "vmap": lambda: torch.vmap(torch.abs)(DEVICE),
    "parameter": lambda: torch.nn.Parameter(DEVICE),
    "module": lambda: torch.nn.LayerNorm(3).cuda().weight,
    "module to": lambda: torch.nn.LayerNorm(3).to("cuda", torch.bfloat16).weight,
    "module made there": lambda: torch.nn.LayerNorm(3, device="cuda").weight,
    "default": lambda: within("cuda", lambda: torch.ones(3)),
    "deepcopy": lambda: copy.deepcopy(DEVICE),
    "pickle": lambda: pickle.loads(pickle.dumps(DEVICE)),
    "load": lambda: torch.load(saved(HOST), map_location="cuda"),
    "thread": lambda: ThreadPoolExecutor().submit(torch.ones, 3, device="cuda").result(),
}
ON_CPU = {
    "plain": lambda: HOST + 0,
    "cpu": lambda: DEVICE.cpu(),
    "to": lambda: DEVICE.to("cpu"),
    "to another": lambda: DEVICE.to(HOST),
    "type": lambda: DEVICE.type("torch.FloatTensor"),
    "like": lambda: torch.ones_like(DEVICE, device="cpu"),
    "as_tensor": lambda: torch.as_tensor(DEVICE, device="cpu"),
    "of scalars": lambda: torch.tensor(list(DEVICE)),
    "copied into": lambda: torch.zeros(3).copy_(DEVICE),
    "view_as": lambda: HOST.view_as(DEVICE),
    "module": lambda: torch.nn.LayerNorm(3).cuda().cpu().weight,
    "despite the default": lambda: within("cuda", lambda: torch.ones(3, device="cpu")),
    "deepcopy": lambda: copy.deepcopy(HOST),
    "load": lambda: torch.load(saved(DEVICE), map_location="cpu"),
    "pinned": lambda: HOST.pin_memory(),
}


@pytest.mark.parametrize("way", ON_GPU)
def test_it_is_on_the_gpu(way):
    x = ON_GPU[way]()
    assert (x.device, x.is_cuda, x.is_cpu, x.get_device()) == (GPU, True, False, 0)
    assert x.type().startswith("torch.cuda.") and not HOST.is_cuda
    out = run(x.detach(), torch.cuda.current_stream())
    assert out.is_cuda and out.tolist() == [2, 2, 2]


@pytest.mark.parametrize("way", ON_CPU)
def test_it_is_on_the_cpu(way):
    x = ON_CPU[way]()
    assert (x.device.type, x.is_cuda, x.is_cpu, x.get_device()) == ("cpu", False, True, -1)
    assert x.tolist() == [1, 1, 1] and DEVICE.is_cuda


def test_a_move_copies_and_staying_does_not():
    array = np.zeros(3)
    host = torch.from_numpy(array)
    for moved in (host.cuda(), host.to("cuda"), torch.as_tensor(array, device="cuda")):
        moved += 1
        moved.cpu().zero_()
        assert moved.tolist() == [1, 1, 1] and not array.any()
    assert DEVICE.cuda() is DEVICE.to("cuda") is DEVICE and HOST.cpu() is HOST
    assert DEVICE.to(int).is_cuda


def test_the_default_device_can_be_set():
    torch.set_default_device("cuda")
    try:
        assert torch.get_default_device() == GPU and torch.nn.Linear(2, 2).weight.is_cuda
        assert torch.tensor([1]).is_cuda and within("cpu", lambda: torch.ones(1)).is_cpu
    finally:
        torch.set_default_device(None)
    assert torch.ones(1).is_cpu


def test_there_is_one_gpu():
    with pytest.raises(RuntimeError, match="invalid device ordinal"):
        torch.ones(1, device="cuda:1")
    assert DEVICE.to("meta").device.type == "meta"


def test_memory_can_be_pinned():
    made = torch.ones(3, pin_memory=True), HOST.pin_memory(), torch.tensor([1], pin_memory=True)
    assert all(x.is_pinned() for x in made) and not HOST.is_pinned()
    [batch] = torch.utils.data.DataLoader([1.0, 2.0], batch_size=2, pin_memory=True)
    assert batch.is_pinned() and batch.cuda(non_blocking=True).tolist() == [1, 2]


class Double(torch.autograd.Function):
    @staticmethod
    def forward(context, x):
        context.save_for_backward(x)
        return run(x), x + 1

    @staticmethod
    def backward(context, gradient, unused):
        [x] = context.saved_tensors
        assert gradient.device == unused.device == x.device
        return run(gradient.contiguous()) + torch.zeros(3, device="cuda").to(x.device)


@pytest.mark.parametrize("device", ["cuda", "cpu"])
@pytest.mark.parametrize("other", ["cuda", "cpu"])
def test_gradients_are_where_their_tensors_are(device, other):
    leaf = torch.ones(3, device=other, requires_grad=True)
    x, seen = leaf.to(device) * 1, []
    x.register_hook(lambda gradient: seen.append(gradient.device.type))
    given = torch.ones(3, device=other)
    out = Double.apply(x)[0].to(other)
    [gradient] = torch.autograd.grad(out, leaf, given, retain_graph=True)
    out.backward(given)
    assert seen == [device] * 2 and gradient.tolist() == leaf.grad.tolist() == [2, 2, 2]
    assert {each.device.type for each in (gradient, leaf.grad, given)} == {other}


def test_a_model_can_be_trained_with_checkpoints():
    model = torch.nn.Linear(3, 1, bias=False).cuda()
    before = model.weight.detach().clone()

    def forward(x):
        assert x.is_cuda
        return model(x * torch.ones(3, device="cuda"))

    torch.utils.checkpoint.checkpoint(forward, DEVICE, use_reentrant=False).sum().backward()
    torch.optim.Adam(model.parameters(), lr=0.5).step()
    torch.testing.assert_close(model.weight, before - 0.5)


@pytest.mark.filterwarnings("error")
def test_a_recurrent_layer_does_without_cudnn():
    assert torch.nn.GRU(3, 1).cuda()(DEVICE[None])[0].is_cuda


def test_the_gpu_has_random_numbers_of_its_own():
    torch.manual_seed(5)
    first, host = torch.randn(9, device="cuda"), torch.randn(9)
    torch.manual_seed(5)
    assert torch.randn(9).equal(host) and not first.cpu().equal(host)
    torch.cuda.manual_seed(5)
    assert torch.cuda.initial_seed() == 5 and torch.empty_like(first).normal_().equal(first)
    with torch.random.fork_rng():
        dropped = torch.nn.functional.dropout(first)
    assert torch.nn.functional.dropout(first).equal(dropped)

    generator = torch.Generator(device="cuda").manual_seed(5)
    assert generator.device.type == "cuda" and torch.Generator().device.type == "cpu"
    assert torch.randn(9, device="cuda", generator=generator).equal(first)
    assert all(isinstance(each, torch.Generator) for each in (generator, torch.default_generator))


@pytest.mark.parametrize("kinds", ["cuda", None])
def test_a_custom_operator_runs_its_kernel_for_cuda(kinds):
    @torch.library.custom_op(f"tests::double_{kinds}", mutates_args=(), device_types=kinds)
    def double(x: torch.Tensor) -> torch.Tensor:
        assert x.is_cuda
        return run(x) + torch.zeros(3, device="cuda")

    double.register_kernel("cpu")(lambda x: 3 * x)
    assert double(DEVICE).is_cuda and double(DEVICE).tolist() == [2, 2, 2]
    assert double(HOST).tolist() == [3, 3, 3]


def test_compiled_code_takes_cuda_tensors():
    def double(x):
        assert x.is_cuda
        return run(x) + torch.zeros(3, device="cuda")

    assert torch.compile(double, fullgraph=True)(DEVICE).tolist() == [2, 2, 2]
    assert torch.compile(torch.nn.Linear(3, 1).cuda())(DEVICE).is_cuda


@pytest.mark.filterwarnings("ignore:.*torch.jit")
def test_torchscript_takes_cuda_tensors():
    def more(x):
        return x + torch.ones(3, device=x.device)

    for script in (torch.jit.script(more), torch.jit.script(torch.nn.ReLU())):
        assert script(DEVICE).is_cuda and script(HOST).is_cpu
