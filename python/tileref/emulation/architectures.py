"""The GPUs that can be emulated, as `torch.cuda.get_device_properties` describes them."""

from dataclasses import dataclass

# It has every type, as the interpreter has.
DEFAULT_ARCH = "sm_100"
KIB, MIB, GIB = 1 << 10, 1 << 20, 1 << 30


@dataclass(frozen=True)
class Properties:
    major: int
    minor: int
    multi_processor_count: int
    max_threads_per_multi_processor: int
    shared_memory_per_multiprocessor: int
    L2_cache_size: int
    total_memory: int
    max_threads_per_block: int = 1024
    regs_per_multiprocessor: int = 64 * KIB
    shared_memory_per_block: int = 48 * KIB
    warp_size: int = 32
    is_integrated: int = 0
    is_multi_gpu_board: int = 0
    pci_bus_id: int = 0
    pci_device_id: int = 0
    pci_domain_id: int = 0
    uuid: str = "00000000-0000-0000-0000-000000000000"

    @property
    def arch(self) -> str:
        return f"sm_{self.major}{self.minor}"

    @property
    def name(self) -> str:
        return f"NVIDIA {self.arch} (emulated)"

    gcnArchName = name

    @property
    def shared_memory_per_block_optin(self) -> int:
        return self.shared_memory_per_multiprocessor - KIB


# The sizes are typical of each architecture.
ARCHITECTURES = {
    properties.arch: properties
    for properties in (
        Properties(8, 0, 108, 2048, 164 * KIB, 40 * MIB, 80 * GIB),
        Properties(8, 6, 84, 1536, 100 * KIB, 6 * MIB, 48 * GIB),
        Properties(8, 9, 142, 1536, 100 * KIB, 96 * MIB, 48 * GIB),
        Properties(9, 0, 132, 2048, 228 * KIB, 50 * MIB, 80 * GIB),
        Properties(10, 0, 148, 2048, 228 * KIB, 126 * MIB, 180 * GIB),
        Properties(10, 3, 148, 2048, 228 * KIB, 126 * MIB, 270 * GIB),
        Properties(11, 0, 20, 1536, 228 * KIB, 32 * MIB, 128 * GIB),
        Properties(12, 0, 170, 1536, 100 * KIB, 96 * MIB, 32 * GIB),
        Properties(12, 1, 48, 1536, 100 * KIB, 24 * MIB, 128 * GIB),
    )
}
