"""What a process holds on to, so that the tests that it runs are quicker."""

import contextlib
import gc
import os
import sys
from pathlib import Path

MOST_CACHED_BYTES = 1 << 30  # on a GPU
# A worker makes the same arrays again and again, so its heap keeps freed memory for that. Larger
# arrays are mapped apart, in huge pages, which are quick to fill. In the heap they would leave
# holes just too small for the next aligned array of that size, and it would grow with every rerun.
MALLOC_SETTINGS = {
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(1 << 30),
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
}
# Of a container, in each version of cgroups.
LIMIT_FILES = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def share(workers: int) -> int:
    """The bytes of memory for each worker, or for each processor if there are more of those."""
    total = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    for name in LIMIT_FILES:
        with contextlib.suppress(OSError, ValueError):  # it may say "max"
            total = min(total, int(Path(name).read_text()))
    return total // max(workers, len(os.sched_getaffinity(0)))


def freeze_imports() -> int:
    """For tests that collect garbage: the modules then cost them nothing. Returns their number."""
    gc.collect()
    gc.freeze()
    return len(sys.modules)


def release_cached() -> None:
    """PyTorch keeps what a large test has freed on a GPU, and other workers may need that."""
    cuda = sys.modules.get("torch.cuda")
    if cuda and cuda.is_initialized() and cuda.memory_reserved() > MOST_CACHED_BYTES:
        cuda.empty_cache()
