"""References are computed on the emulated GPU as PyTorch computes them on a real one."""

import pytest
import torch
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

PRODUCTS = {
    "operator": lambda a, b: a @ b,
    "einsum": lambda a, b: torch.einsum("ik,kj->ij", a, b),
    "linear": lambda a, b: functional.linear(a, b.T),
    "addmm": lambda a, b: torch.addmm(a.new_zeros(1), a, b),
    "in place": lambda a, b: a.new_zeros(len(a), b.shape[1]).addmm_(a, b),
    "out": lambda a, b: torch.mm(a, b, out=a.new_empty(0)),
}


@pytest.fixture
def settings():
    yield torch.backends.cuda.matmul
    torch.backends.cuda.matmul.allow_tf32 = False


@pytest.mark.parametrize("way", PRODUCTS)
def test_tf32_rounds_the_factors_on_the_gpu_if_it_is_allowed(way, settings):
    values = [1 + 2**-12, 1 + 3 * 2**-12, -1 - 2**-10, float("inf")]
    a, b = torch.tensor(values)[:, None], torch.ones(1, 1)
    assert PRODUCTS[way](a.cuda(), b.cuda())[:, 0].tolist() == values
    settings.allow_tf32 = True
    assert PRODUCTS[way](a.cuda(), b.cuda())[:, 0].tolist() == [1, 1 + 2**-10, *values[2:]]
    assert PRODUCTS[way](a, b)[:, 0].tolist() == values


@pytest.mark.parametrize("way", PRODUCTS)
def test_a_product_of_halves_is_rounded_once(way):
    a = torch.ones(1, 1032, dtype=torch.bfloat16, device="cuda")
    product = PRODUCTS[way](a, a.T)
    assert product.dtype == torch.bfloat16 and product.is_cuda and product.item() == 1032


def test_a_product_may_be_wider_than_its_factors_but_not_mix_them():
    a = torch.ones(1, 257, dtype=torch.bfloat16, device="cuda")
    assert torch.mm(a, a.T, out_dtype=torch.float32).item() == 257
    with pytest.raises(RuntimeError, match="same dtype"):
        a @ a.T.float()


def test_the_gradient_of_a_norm_is_summed_in_float32():
    norm = torch.nn.LayerNorm(2, device="cuda", dtype=torch.bfloat16)
    norm(torch.randn(4096, 2).to(norm.weight)).sum().backward()
    assert norm.bias.grad.tolist() == [4096, 4096]


def test_a_log_softmax_of_halves_is_rounded_once_and_may_be_wider():
    x = torch.randn(4, 32000, device="cuda", dtype=torch.bfloat16)
    exact = x.double().log_softmax(-1)
    assert (x.log_softmax(-1) - exact).abs().max() <= 2**-5 + 1e-5  # all lie in (-16, -4)
    assert x.log_softmax(-1, dtype=torch.float32).sub(exact).abs().max() < 1e-5
    assert x.log_softmax(-1, torch.float64).equal(exact)


def test_autocast_follows_the_rules_for_cuda():
    x = torch.ones(2, 2, device="cuda", requires_grad=True)
    with torch.autocast("cuda"):
        product = x @ x
        assert product.dtype == torch.float16 and product.softmax(0).dtype == torch.float32
        assert (x.cpu() @ x.cpu()).dtype == torch.float32
        with torch.autocast("cuda", torch.bfloat16):
            assert torch.nn.Linear(2, 2).cuda()(product).dtype == torch.bfloat16
    product.sum().backward()
    assert (x @ x).dtype == x.grad.dtype == torch.float32 and x.grad.tolist() == [[4, 4]] * 2


def test_attention_runs_whichever_kernel_is_asked_for():
    values = torch.arange(4.0, device="cuda").half().view(1, 1, 4, 1)
    with sdpa_kernel(SDPBackend.CUDNN_ATTENTION):
        out = functional.scaled_dot_product_attention(0 * values, values, values, is_causal=True)
    assert out.dtype == torch.float16 and out.flatten().tolist() == [0, 0.5, 1, 1.5]
