"""Aids to reading a PCA: the biplot, correlations, cos², contributions and group ellipses.

`T` (n, k) holds scores, `V` (d, k) axes, and `variances` (k,) their eigenvalues λ.
A component, row or variable with no variance gives zeros.
"""

import math
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from eigenbook.array_types import Array
from eigenbook.pca import covariance, eigen


def compute_biplot(T: Array, V: Array, variances: Array) -> tuple[Array, Array]:
    """Return Gabriel's biplot: the points t/√λ (n, k) and the arrows v·√λ (d, k).

    The inner product of point i and arrow j is the reconstruction of the centred cell (i, j).
    """
    return _divide(T, np.sqrt(variances)), V * np.sqrt(variances)


def compute_correlations(V: Array, variances: Array, column_variances: Array) -> Array:
    """Compute corr(x_j, t_l) = √λ_l · V_jl / s_j, with s² in `column_variances` (d,).

    Returns shape (d, k). Its rows are the arrows of the correlation circle, and its squares are
    the variables' cos².
    """
    return _divide(V * np.sqrt(variances), np.sqrt(column_variances)[:, None])


def compute_cos2(T: Array, squared_distances: Array) -> Array:
    """Compute the share of each row's squared distance from the mean (n,) on each component.

    Returns shape (n, k). A row sums to 1 over all the components.
    """
    return _divide(T**2, squared_distances[:, None])


def compute_contributions(coordinates: Array) -> Array:
    """Compute the share of each component's variance that is due to each row or variable.

    `coordinates` is `T` for the rows and `V` for the variables. Each column of the result, which
    has the same shape, sums to 1.
    """
    return _divide(coordinates**2, np.sum(coordinates**2, axis=0))


def compute_supplementary_correlations(Y: Array, T: Array) -> Array:
    """Correlate the columns of `Y` (n, s), which took no part in the PCA, with the scores `T`.

    Returns shape (s, k). Each column uses the rows in which it is not NaN. The correlation is NaN
    if the column or the score is constant in those rows.
    """
    correlations = np.full((Y.shape[1], T.shape[1]), np.nan)
    for j, column in enumerate(Y.T):
        is_observed = ~np.isnan(column)
        y, scores = column[is_observed], T[is_observed]
        if len(y) and np.ptp(y):
            y, scores = (y - y.mean()) / np.ptp(y), scores - scores.mean(axis=0)
            norms = np.linalg.norm(y) * np.linalg.norm(scores, axis=0)
            np.divide(y @ scores, norms, out=correlations[j], where=norms > 0)
    return correlations


def compute_group_means[Label: Hashable](T: Array, labels: Sequence[Label]) -> dict[Label, Array]:
    """Return the mean scores (k,) of each label: the position of a supplementary category."""
    indices: dict[Label, list[int]] = {}
    for i, label in enumerate(labels):
        indices.setdefault(label, []).append(i)
    return {label: T[rows].mean(axis=0) for label, rows in indices.items()}


class Ellipse(NamedTuple):
    center: Array  # (2,)
    radii: Array  # (2,) semi-axes, the longer first
    angle: float  # from the x-axis to the longer semi-axis, in radians

    def compute_outline(self, point_count: int = 64) -> Array:
        """Return points on the ellipse, of shape (point_count, 2). The last repeats the first."""
        phases = np.linspace(0, 2 * np.pi, point_count)
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        circle = np.column_stack([np.cos(phases), np.sin(phases)])
        outline: Array = self.center + (circle * self.radii) @ np.array([[cos, sin], [-sin, cos]])
        return outline


def compute_group_ellipse(points: Array, level: float = 0.95) -> Ellipse | None:
    """Return the ellipse that holds the share `level` of a Gaussian fitted to `points` (m, 2).

    It describes the spread of the group, not the uncertainty of its mean. Returns None if m < 3.
    """
    if not 0 < level < 1:
        raise ValueError(f"level must be between 0 and 1, not {level}")
    if len(points) < 3:
        return None
    variances, V = eigen(covariance(points))
    quantile = -2 * math.log1p(-level)  # of χ² with 2 degrees of freedom
    radii = np.sqrt(quantile * variances.clip(0))
    return Ellipse(points.mean(axis=0), radii, math.atan2(V[1, 0], V[0, 0]))


def _divide(numerator: Array, denominator: Array) -> Array:
    quotient: Array = numerator / np.where(denominator > 0, denominator, np.inf)
    return quotient
