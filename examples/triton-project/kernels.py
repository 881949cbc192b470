"""Three Triton kernels, and the functions that launch them."""

import torch
import triton.language as tl

import triton


@triton.jit
def softmax_kernel(x, out, columns, BLOCK: tl.constexpr):
    start = tl.program_id(0) * columns
    lanes = tl.arange(0, BLOCK)
    inside = lanes < columns
    values = tl.load(x + start + lanes, mask=inside, other=-float("inf"))
    weights = tl.exp(values - tl.max(values, axis=0))
    tl.store(out + start + lanes, weights / tl.sum(weights, axis=0), mask=inside)


def softmax(x):
    """Of each row."""
    x = x.contiguous()
    out = torch.empty_like(x)
    softmax_kernel[(len(x),)](x, out, x.shape[1], BLOCK=triton.next_power_of_2(x.shape[1]))
    return out


@triton.jit
def rescale_kernel(x, out, count, shift, BLOCK: tl.constexpr):
    places = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = places < count
    values = tl.load(x + places, mask=inside)
    tl.store(out + places, (values + (1 << (shift - 1))) >> shift, mask=inside)


def rescale(x, shift):
    """Divides integers by 2**shift, and rounds halves up."""
    x = x.contiguous()
    out = torch.empty_like(x)
    rescale_kernel[lambda meta: (triton.cdiv(len(x), meta["BLOCK"]),)](
        x, out, len(x), shift, BLOCK=64
    )
    return out


@triton.autotune([triton.Config({"BLOCK": 16}), triton.Config({"BLOCK": 32})], key=["m", "n", "k"])
@triton.jit
def matmul_kernel(a, b, out, m, n, k, BLOCK: tl.constexpr):
    rows = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)[:, None]
    columns = tl.program_id(1) * BLOCK + tl.arange(0, BLOCK)[None, :]
    total = tl.zeros((BLOCK, BLOCK), tl.float32)
    for start in range(0, k, BLOCK):
        inner = start + tl.arange(0, BLOCK)
        across, down = inner[None, :], inner[:, None]
        left = tl.load(a + rows * k + across, mask=(rows < m) & (across < k), other=0)
        right = tl.load(b + down * n + columns, mask=(down < k) & (columns < n), other=0)
        total = tl.dot(left, right, total, input_precision="ieee")
    tl.store(out + rows * n + columns, total, mask=(rows < m) & (columns < n))


def matmul(a, b):
    (m, k), n = a.shape, b.shape[1]
    out = a.new_empty(m, n)

    def grid(meta):
        return triton.cdiv(m, meta["BLOCK"]), triton.cdiv(n, meta["BLOCK"])

    matmul_kernel[grid](a.contiguous(), b.contiguous(), out, m, n, k)
    return out
