"""Where PyTorch computes otherwise on a GPU than on the CPU, so that tests keep their tolerances.

Each step takes a function, and gives one that is called only with tensors on the emulated GPU.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

from tileref.emulation.placement import tensors_in

Function = Callable[..., Any]

HALVES = (torch.float16, torch.bfloat16)
TF32_DROPPED_BITS = 13


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


PRODUCTS = _names(
    "matmul __matmul__ __rmatmul__ linalg_matmul mm bmm addmm addbmm baddbmm linear einsum"
    " tensordot addmm_ addbmm_ baddbmm_"
)
ATTENTION = "scaled_dot_product_attention"
CONVOLUTIONS = _names("conv1d conv2d conv3d conv_transpose1d conv_transpose2d conv_transpose3d")
# A GPU works on half types in float32 and rounds once, in the backward pass too. The CPU rounds
# partial sums or a scalar operand, or is many times slower.
WIDENED = (
    PRODUCTS
    | CONVOLUTIONS
    | {ATTENTION}
    | _names("mv addmv layer_norm group_norm log_softmax cross_entropy nll_loss")
)
AUTOCAST_TO_HALF = (
    {name for name in PRODUCTS if not name.endswith("mm_")}
    | CONVOLUTIONS
    | {ATTENTION}
    | _names(
        "mv addmv addr prelu linalg_multi_dot linalg_vecdot"
        " multi_head_attention_forward lstm_cell gru_cell rnn_tanh_cell rnn_relu_cell"
    )
)
AUTOCAST_TO_FLOAT = _names(
    "__pow__ __rpow__ __rdiv__ __rtruediv__ acos asin binary_cross_entropy_with_logits cdist cosh"
    " cosine_embedding_loss cosine_similarity cross_entropy cumprod cumsum dist erfinv exp expm1"
    " group_norm hinge_embedding_loss huber_loss kl_div l1_loss layer_norm log log10 log1p log2"
    " log_softmax logsumexp margin_ranking_loss mse_loss multi_margin_loss multilabel_margin_loss"
    " nll_loss norm normalize pdist poisson_nll_loss pow prod reciprocal renorm rsqrt sinh"
    " smooth_l1_loss soft_margin_loss softmax softmin softplus sum tan triplet_margin_loss"
)


def steps(name: str) -> list[Callable[[Function], Function]]:
    """For the function of this name, the innermost first."""
    wanted = (
        (name == ATTENTION, _with_any_kernel),
        (name in WIDENED, lambda function: _widened(function, name.endswith("mm_"))),
        (name in PRODUCTS, lambda function: _with_tf32(function, name)),
        (name in AUTOCAST_TO_HALF, lambda function: _autocast(function, None)),
        (name in AUTOCAST_TO_FLOAT, lambda function: _autocast(function, torch.float32)),
    )
    return [step for is_wanted, step in wanted if is_wanted]


def _convert(value: Any, change: Function) -> Any:
    """Changes each tensor of floats in the arguments or keywords of a call."""
    if isinstance(value, torch.Tensor):
        return change(value) if value.is_floating_point() else value
    if type(value) in (list, tuple):
        return type(value)(_convert(item, change) for item in value)
    if type(value) is dict:
        return {key: _convert(item, change) for key, item in value.items()}
    return value


def _float_types(*values: object) -> set[Any]:
    return {tensor.dtype for tensor in tensors_in(*values) if tensor.is_floating_point()}


def _with_any_kernel(attention: Function) -> Function:
    """A test may allow only cuDNN's kernel, or another that the CPU lacks."""

    def run(*given: Any, **options: Any) -> Any:
        __tracebackhide__ = True
        with sdpa_kernel([SDPBackend.FLASH_ATTENTION, SDPBackend.MATH]):
            return attention(*given, **options)

    return run


def _widened(function: Function, is_in_place: bool) -> Function:
    def run(*given: Any, **options: Any) -> Any:
        __tracebackhide__ = True
        inputs = {key: value for key, value in options.items() if key != "out"}
        types = _float_types(given, inputs)
        is_double = any(each is torch.float64 for each in given)
        if len(types) != 1 or types.isdisjoint(HALVES) or options.get("dtype") or is_double:
            return function(*given, **options)
        dtype = inputs.pop("out_dtype", None) or types.pop()
        if isinstance(given[-1] if given else None, torch.dtype):
            given, dtype = given[:-1], given[-1]
        out = given[0] if is_in_place else options.get("out")
        if out is not None and out.dtype != dtype:
            return function(*given, **options)
        given, inputs = _convert((given, inputs), torch.Tensor.float)
        result = function(*given, **inputs).to(dtype)
        if out is None:
            return result
        return (out if out.shape == result.shape else out.resize_(result.shape)).copy_(result)

    return run


def _round_to_tf32(tensor: Any) -> Any:
    """To nearest, ties to even. The gradient passes through."""
    exact = tensor.detach()
    bits = exact.view(torch.int32)
    bits = bits + ((1 << TF32_DROPPED_BITS - 1) - 1) + (bits >> TF32_DROPPED_BITS & 1)
    rounded = (bits & -(1 << TF32_DROPPED_BITS)).view(torch.float32)
    return tensor + torch.where(exact.isfinite(), rounded - exact, 0)


def _with_tf32(function: Function, name: str) -> Function:
    """Rounds the factors, and not what is added to their product."""
    first, end = int("add" in name), 2 if name == "linear" else None

    def run(*given: Any, **options: Any) -> Any:
        __tracebackhide__ = True
        is_allowed = torch.backends.cuda.matmul.fp32_precision == "tf32"
        if is_allowed and _float_types(given) == {torch.float32}:
            factors = _convert(given[first:end], _round_to_tf32)
            given = (*given[:first], *factors, *given[first + len(factors) :])
        return function(*given, **options)

    return run


def _autocast(function: Function, dtype: Any) -> Function:
    """A `dtype` of None is the one that autocast was given."""

    def run(*given: Any, **options: Any) -> Any:
        __tracebackhide__ = True
        if torch.is_autocast_enabled("cuda") and options.get("out") is None:
            wanted = dtype or torch.get_autocast_dtype("cuda")
            given, options = _convert(
                (given, options), lambda each: each if each.dtype.itemsize == 8 else each.to(wanted)
            )
        return function(*given, **options)

    return run
