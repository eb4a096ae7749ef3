"""Seeded random data and plane geometry. Angles are in degrees."""

import numpy as np
from numpy.typing import ArrayLike

from eigenbook.array_types import Array
from eigenbook.pca import center, covariance


def unit(angle: float) -> Array:
    """Return the unit vector at `angle` from the x axis, of shape (2,)."""
    radians = np.radians(angle)
    return np.array([np.cos(radians), np.sin(radians)])


def direction(v: Array) -> float:
    """Return the angle of `v` (2,) from the x axis, from 0 up to 360."""
    return float(np.degrees(np.arctan2(v[1], v[0])) % 360)


def angle_between(u: Array, v: Array) -> float:
    """Return the angle between the lines along the unit vectors `u` and `v` (d,), from 0 to 90."""
    cosine = u @ v
    return float(np.degrees(np.arctan2(np.linalg.norm(u - cosine * v), abs(cosine))))


def rotation(angle: float) -> Array:
    """Return the (2, 2) matrix that rotates column vectors anticlockwise by `angle`.

    To rotate the rows of `X`, use `X @ rotation(angle).T`.
    """
    c, s = unit(angle)
    return np.array([[c, -s], [s, c]])


def normal(n: int, d: int, seed: int) -> Array:
    """Draw independent standard normal values from the random `seed`. Returns shape (n, d)."""
    return np.random.default_rng(seed).standard_normal((n, d))


def cloud(
    n: int, widths: ArrayLike, tilt: float = 0, mean: ArrayLike = (0, 0), seed: int = 0
) -> Array:
    """Draw `n` Gaussian points around `mean` (2,) from the random `seed`. Returns shape (n, 2).

    `widths` (2,) holds the standard deviations along and across the direction at the angle `tilt`.
    """
    X: Array = normal(n, 2, seed) * np.asarray(widths) @ rotation(tilt).T + np.asarray(mean)
    return X


def with_covariance(X: Array, C: Array) -> Array:
    """Centre `X` (n, d) and transform it to have the covariance `C` (d, d). Returns shape (n, d).

    Both matrices must have full rank. Cholesky factors have no sign ambiguity, so the result is
    the same on every machine.
    """
    whitened = np.linalg.solve(np.linalg.cholesky(covariance(X)), center(X).T)  # (d, n)
    transformed: Array = (np.linalg.cholesky(C) @ whitened).T
    return transformed
