"""What `torch.cuda` answers with no GPU."""

import pytest
import torch
from test_tensors import run


@pytest.mark.skipif(not torch.cuda.is_available(), reason="test_torch.py allows no skip")
def test_the_device_is_described():
    properties = torch.cuda.get_device_properties(torch.ones(1).cuda().device)
    assert (properties.major, properties.minor) == torch.cuda.get_device_capability() == (10, 0)
    assert properties.multi_processor_count > 0 and "emulated" in torch.cuda.get_device_name()
    with torch.cuda.device("cuda:0"), torch.cuda.nvtx.range("a name"):
        assert torch.cuda.current_device() == torch.accelerator.current_device_index() == 0
    assert torch.cuda.device_count() == 1 and torch.accelerator.is_available()


def test_a_launch_may_be_on_any_stream():
    side, x = torch.cuda.Stream(), torch.ones(3, device="cuda")
    start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        assert torch.cuda.current_stream() == side != torch.cuda.default_stream()
        start.record()
        out = run(run(x, side), side.cuda_stream)
        out.record_stream(side)
        end.record()
    end.synchronize()
    assert torch.cuda.current_stream().cuda_stream == 0
    assert out.tolist() == [4, 4, 4] and start.elapsed_time(end) > 0


def test_memory_is_counted():
    torch.cuda.empty_cache()
    before = torch.cuda.memory_allocated()
    torch.cuda.reset_peak_memory_stats()
    x, host = torch.ones(1024, device="cuda"), torch.ones(1 << 16)
    view = x[1:]
    assert (x + 1).sum().item() == 2048 and host.is_cpu
    del x
    assert torch.cuda.memory_allocated() == before + 4096
    del view
    assert torch.cuda.memory_stats()["allocated_bytes.all.current"] == before
    assert torch.cuda.max_memory_allocated() == before + 2 * 4096 + 512
