"""A random tensor that is recalled is the one that PyTorch would draw."""

import pytest
import torch

from tileref.draws import Draws

SHAPE = (256, 128)
ROOM = 1 << 20


def with_gaps():
    whole = torch.ones(256, 256)
    whole[:, ::2].normal_()
    return whole


def with_own_generator():
    generator = torch.Generator().manual_seed(7)
    return torch.cat([torch.randn(SHAPE, generator=generator) for _ in range(2)])


def through_autograd():
    x = torch.ones(SHAPE, requires_grad=True)
    (x.clone().normal_() * x).sum().backward()
    return x.grad


WAYS = {
    "randn": lambda: torch.randn(SHAPE),
    "rand": lambda: torch.rand(SHAPE),
    "half": lambda: torch.randn(SHAPE, dtype=torch.float16),
    "bfloat": lambda: torch.randn(SHAPE, dtype=torch.bfloat16),
    "complex": lambda: torch.randn(SHAPE, dtype=torch.complex64),
    "transposed": lambda: torch.randn_like(torch.ones(SHAPE[::-1]).T),
    "scaled": lambda: torch.ones(SHAPE).normal_(0, 2),
    "shifted": lambda: torch.ones(SHAPE).normal_(2),
    "bounded": lambda: torch.ones(SHAPE).uniform_(0, 2),
    "odd": lambda: torch.randn(9001, dtype=torch.float64),
    "too large": lambda: torch.randn(ROOM),
    "inference": torch.inference_mode()(lambda: torch.randn(SHAPE)),
    "gpu": lambda: torch.randn(SHAPE, device="cuda").cpu(),
    "gaps": with_gaps,
    "generator": with_own_generator,
    "autograd": through_autograd,
}


def draw(way, seed):
    """With what the generators give next."""
    torch.manual_seed(seed)
    return WAYS[way](), torch.randn(3), torch.randn(3, device="cuda").cpu()


EXPECTED = {(way, seed): draw(way, seed) for seed in (0, 1) for way in WAYS}
DRAWS = Draws(ROOM)
DRAWS.install()


@pytest.mark.parametrize(("way", "seed"), EXPECTED)
def test_the_numbers_and_those_that_follow_are_pytorchs(way, seed):
    for _ in range(3):
        for got, expected in zip(draw(way, seed), EXPECTED[way, seed], strict=True):
            assert got.equal(expected) and got.stride() == expected.stride()
            with torch.inference_mode():
                got.zero_()


def test_the_latest_are_kept_and_no_more_than_there_is_room_for():
    for seed in range(20):
        draw("randn", seed)
    kept = list(DRAWS._kept.values())
    assert sum(len(each.contents) for each in kept) == ROOM
    draw("randn", 12)
    assert list(DRAWS._kept.values())[-1] is kept[0]
