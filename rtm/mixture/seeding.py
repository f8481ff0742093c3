import numpy as np


def seed_components(passages, size, rng):
    n = len(passages.starts) - 1
    return np.arange(n) * size // n
