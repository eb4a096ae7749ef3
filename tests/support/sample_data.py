"""The tables of the book's worked examples, and seeded random data."""

import numpy as np

PEOPLE = np.array([[170, 65], [160, 52], [180, 80], [175, 70], [165, 60]], dtype=float)
WAFERS = np.array([[3, 1], [1, 3], [-1, -3], [-3, -1]], dtype=float)


def sample_normal(*shape, seed=0):
    return np.random.default_rng(seed).standard_normal(shape)
