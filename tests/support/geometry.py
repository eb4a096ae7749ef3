"""Directions and the angles between them, in degrees."""

import numpy as np
from scipy.spatial.distance import cosine


def compute_line_angle(u, v):
    """Return the angle between the lines spanned by `u` and `v`, from 0 to 90 degrees."""
    return np.degrees(np.arccos(min(abs(1 - cosine(u, v)), 1)))


def make_unit_vector(degrees):
    return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


def is_parallel(u, v):
    return np.shape(u) == np.shape(v) and compute_line_angle(u, v) < 1e-4
