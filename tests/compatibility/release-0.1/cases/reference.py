import numpy as np


def clamp(x, n):
    return np.maximum(2 * x, 0)
