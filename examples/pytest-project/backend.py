"""Arrays for the tests: PyTorch's, on a GPU if there is one, or else NumPy's."""

import numpy as np

try:
    import torch
except ImportError:
    torch = None


def stream():
    return torch.cuda.current_stream() if torch else None


def to_device(values):
    """A float32 copy."""
    array = np.array(values, dtype=np.float32)
    if not torch:
        return array
    return torch.from_numpy(array).to("cuda" if torch.cuda.is_available() else "cpu")


def empty(*shape):
    if not torch:
        return np.empty(shape, dtype=np.float32)
    return torch.empty(shape, device="cuda" if torch.cuda.is_available() else "cpu")


def to_host(array):
    """A float64 copy."""
    return np.array(array.cpu().numpy() if torch else array, dtype=np.float64)
