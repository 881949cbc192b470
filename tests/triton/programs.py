"""Checks of memory and of control flow."""

import functools

import torch
import triton.language as tl
from check import Check, gpu, scattered
from triton.tools.tensor_descriptor import TensorDescriptor

import triton

RELEASE = tuple(map(int, triton.__version__.split(".")[:2]))


@triton.jit
def masked_copy(x, out, count, OTHER: tl.constexpr):
    lanes = tl.program_id(0) * 16 + tl.arange(0, 16)
    values = tl.load(x + lanes - 2, mask=(lanes >= 2) & (lanes < count), other=OTHER)
    tl.store(out + lanes, values, mask=lanes % 5 != 0)


@triton.jit
def reverse_in_place(x, same, count):
    lanes = tl.arange(0, 256)
    tl.store(x + lanes, tl.load(same + lanes) + count)
    tl.debug_barrier()
    values = tl.load(same + 255 - lanes, volatile=True)
    tl.debug_barrier()
    tl.store(x + lanes, values)


@triton.jit
def through_an_address(x, out, count):
    tl.assume(count > 0)
    tl.device_assert(count > 0, "there are elements")
    tl.device_print("count", count)
    halves = (x.to(tl.int64) + 8).to(tl.pointer_type(tl.int32)).to(tl.pointer_type(tl.int16))
    tl.store(out + tl.arange(0, 16), tl.load(halves + tl.arange(0, 16)))


@triton.jit
def places(out, unused, count):
    block = (tl.program_id(2) * tl.num_programs(1) + tl.program_id(1)) * tl.num_programs(0)
    digits = tl.program_id(0) + 10 * tl.program_id(1) + 100 * tl.program_id(2)
    tl.store(out + block + tl.program_id(0), digits + 1000 * tl.num_programs(2))


@triton.jit
def loops(x, out, count):
    total, pointer = 0, x + tl.program_id(0)
    for i in range(tl.program_id(0) - 3, count, 4):
        for j in range(i, -2, -3):
            total = total * 3 + j
        if i % 2 == 0:
            total += tl.load(pointer)
            tl.store(pointer, total)
        else:
            total -= 1
    steps = 0
    while total % 7 != 0 and steps < 9:
        total, steps = total // 2, steps + 1
    tl.store(out + tl.program_id(0), total * 16 + steps)


@triton.jit
def classify(value, pointer):
    if value < 0:
        if value < -64:
            return -2
        tl.store(pointer, 0)
    if value > 64:
        return 2
    return value % 2


@triton.jit
def early_returns(x, out, count):
    block = tl.program_id(0)
    if block >= count:
        return
    value = tl.load(x + block)
    if block % 2 == 0:
        if value > 100:
            return
        value -= 7
    else:
        value += 7
    kind = 0
    for i in range(2):
        kind = kind * 5 + classify(value + 30 * i, x + block)
    tl.store(out + block, kind)


@triton.jit
def locked_sum(x, out, count):
    while tl.atomic_cas(out + 63, -1, 1) != -1:
        pass
    lanes = tl.arange(0, 32)
    tl.store(out + lanes, tl.load(out + lanes) + tl.load(x + tl.program_id(0) + lanes))
    tl.debug_barrier()
    tl.atomic_xchg(out + 63, -1)


@triton.jit
def update(x, y, out, F: tl.constexpr):
    lanes = tl.arange(0, 64)
    old = F(x + lanes, tl.load(y + lanes), mask=lanes % 3 != 0, sem="relaxed", scope="sys")
    tl.store(out + lanes, old, mask=lanes % 3 != 0)


@triton.jit
def histogram(x, out, count):
    lanes = tl.program_id(0) * 16 + tl.arange(0, 16)
    tl.atomic_add(out + (tl.load(x + lanes) & 7), 1, mask=lanes < count)


@triton.jit
def slide_blocks(x, out, rows, PADDING: tl.constexpr):
    source = tl.make_block_ptr(x, (rows, 20), (24, 1), (-3, 8), (8, 16), (1, 0))
    target = tl.make_block_ptr(out, (22, 16), (1, 24), (0, 0), (8, 16), (0, 1))
    for _ in range(3):
        tile = tl.load(source, boundary_check=(0, 1), padding_option=PADDING)
        tl.store(target, tile, boundary_check=(0,))
        source, target = tl.advance(source, (8, -2)), tl.advance(target, (8, 0))


@triton.jit
def slide_descriptors(x, out, rows, PADDING: tl.constexpr):
    source = tl.make_tensor_descriptor(x, [rows, 20], [24, 1], [8, 16], PADDING)
    for i in range(3):
        out.store([i * 8, 8], source.load([i * 8 - 3, 8]))


@triton.jit
def reduce_descriptor(x, out, MODE: tl.constexpr):
    tile = x.load([0, 0])
    if MODE == "add":
        out.atomic_add([16, 8], tile)
    elif MODE == "min":
        out.atomic_min([16, 8], tile)
    elif MODE == "max":
        out.atomic_max([16, 8], tile)
    elif MODE == "and":
        out.atomic_and([16, 8], tile)
    elif MODE == "or":
        out.atomic_or([16, 8], tile)
    else:
        out.atomic_xor([16, 8], tile)


def launch(kernel, grid, *more, dtype=torch.int32, **options):
    x, out = gpu(scattered(64, dtype=dtype)), torch.full((64,), -1).to(dtype).cuda()
    kernel[grid](x, out, 37, *more, **options)
    return [x, out]


def reverse():
    x = gpu(scattered(256))
    reverse_in_place[(1,)](x, x, 3)
    return x


def update_with(function, dtype):
    signed = torch.int32 if dtype == torch.uint32 else dtype
    x, y = (gpu(each.view(dtype)) for each in scattered(2, 64, dtype=signed))
    out = gpu(torch.zeros(64, dtype=dtype))
    update[(1,)](x, y, out, function)
    return [x, out]


def slide(kernel, padding):
    triton.set_allocator(lambda size, *_: torch.empty(size, dtype=torch.int8, device="cuda"))
    x, out = gpu(scattered(24, 24)), torch.ones(24, 24).cuda()
    target = (
        TensorDescriptor(out, [22, 20], [24, 1], [8, 16]) if kernel is slide_descriptors else out
    )
    kernel[(1,)](x, target, 13, padding)
    return out


def reduce_with(mode, dtype):
    signed = torch.int32 if dtype == torch.uint32 else dtype
    x, out = (gpu(each.view(dtype)) for each in scattered(2, 20, 20, dtype=signed))
    reduce_descriptor[(1,)](
        *(TensorDescriptor.from_tensor(each, [8, 16]) for each in (x, out)), mode
    )
    return out


def checks():
    def check(name, function, *given, **options):
        return Check(name.replace("torch.", ""), functools.partial(function, *given, **options))

    for dtype, other in [(torch.float16, -float("inf")), (torch.int64, -5), (torch.bool, True)]:
        yield check(f"masked copy {dtype}", launch, masked_copy, (4,), other, dtype=dtype)
    yield check("reverse in place", reverse)
    yield check("through an address", launch, through_an_address, (1,), debug=True)
    for kernel, grid in [
        *((places, (2, 3, 4)), (loops, (48,)), (early_returns, (48,))),
        *((locked_sum, (8,)), (histogram, (4,))),
    ]:
        yield check(kernel.__name__, launch, kernel, grid)
    words, floats = (torch.int32, torch.uint32, torch.int64), (torch.float32, torch.float64)
    for name, kinds in [
        *(("add", (*words, *floats, torch.float16)), ("xchg", (*words, *floats))),
        *((each, (*words, *floats)) for each in ("max", "min")),
        *((each, words) for each in ("and", "or", "xor")),
    ]:
        for dtype in kinds:
            yield check(f"atomic_{name} {dtype}", update_with, getattr(tl, f"atomic_{name}"), dtype)
    for padding in ("zero", "nan"):
        yield check(f"descriptors padded with {padding}", slide, slide_descriptors, padding)
        if RELEASE < (3, 9):  # which has no block pointers
            yield check(f"block pointers padded with {padding}", slide, slide_blocks, padding)
    for mode in ("add", "min", "max", "and", "or", "xor"):
        for dtype in (torch.int32, torch.uint32, *[torch.float32] * (mode == "add")):
            yield check(f"descriptor atomic_{mode} {dtype}", reduce_with, mode, dtype)
