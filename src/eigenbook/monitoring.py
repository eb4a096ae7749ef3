"""Process monitoring with a PCA model: Hotelling's T², Q, their limits and contributions.

T² and Q require 0 < k ≤ model.rank. Scale the rows of `X` as the training rows were scaled.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from itertools import count

import numpy as np

from eigenbook.array_types import Array
from eigenbook.pca import PCA


def t2(model: PCA, X: Array, k: int) -> Array:
    """Compute T² for each row of `X` (m, d). Returns shape (m,).

    T² is the squared Mahalanobis distance within the first `k` components of `model`.
    """
    T2: Array = np.sum(model.scores(X, k) ** 2 / _get_retained_variances(model, k), axis=1)
    return T2


def q(model: PCA, X: Array, k: int) -> Array:
    """Compute Q for each row of `X` (m, d). Returns shape (m,).

    Q is the squared distance from the subspace of the first `k` components of `model`.
    """
    Q: Array = q_contributions(model, X, k).sum(axis=1)
    return Q


def t2_contributions(model: PCA, X: Array, k: int) -> Array:
    """Split the T² of each row of `X` (m, d) among the variables. Returns shape (m, d).

    The contributions are the squared entries of V_k Λ_k^(−1/2) t, for the first `k` scores t.
    """
    whitened = model.scores(X, k) / np.sqrt(_get_retained_variances(model, k))
    contributions: Array = (whitened @ model.axes[:, :k].T) ** 2
    return contributions


def q_contributions(model: PCA, X: Array, k: int) -> Array:
    """Split the Q of each row of `X` (m, d) among the variables. Returns shape (m, d).

    The contributions are the squared entries of the residual after `k` components.
    """
    return (X - model.rebuild(X, k)) ** 2


def t2_limit(n: int, k: int, level: float = 0.99) -> float:
    """Return the `level` quantile of T² for a new Gaussian sample.

    For `n` training rows and `k` components it is k(n² − 1)/(n(n − k)) times the quantile of
    F(k, n − k).
    """
    if not 0 < k < n:
        raise ValueError(f"the T² limit needs 0 < k < n, but k is {k} and n is {n}")
    # If x is Beta(k/2, (n − k)/2), then (n − k)/k · x/(1 − x) is F(k, n − k).
    x = compute_beta_quantile(k / 2, (n - k) / 2, level)
    return (n * n - 1) / n * x / (1 - x)


def q_limit(model: PCA, k: int, level: float = 0.99) -> float:
    """Return Jackson and Mudholkar's approximation of the `level` quantile of Q.

    It takes the eigenvalues as exact, so it holds only if n is much larger than d; see
    `eigenbook.limits`. Returns 0 if the first `k` components of `model` explain all the variance.
    """
    discarded = model.variances[k : model.rank]
    if not len(discarded):
        return 0.0
    total = float(discarded.sum())  # θ₁, taken as the unit so that the cubes cannot overflow
    theta2, theta3 = (float(np.sum((discarded / total) ** i)) for i in (2, 3))
    # Q^h is nearly Gaussian. Very unequal eigenvalues give h ≤ 0, where the formula is
    # invalid; a tiny h is equivalent to taking the logarithm of Q.
    h = max(1 - 2 * theta3 / (3 * theta2**2), 1e-3)
    c = find_quantile(lambda z: math.erfc(-z / math.sqrt(2)) / 2, level, -10, 10)
    base = c * h * math.sqrt(2 * theta2) + 1 + theta2 * h * (h - 1)
    return total * math.pow(max(base, 0), 1 / h)


def _get_retained_variances(model: PCA, k: int) -> Array:
    if not 0 < k <= model.rank:
        raise ValueError(f"T² needs k between 1 and {model.rank} components, not {k}")
    return model.variances[:k]


@lru_cache(maxsize=256)
def compute_beta_quantile(a: float, b: float, level: float) -> float:
    """Return the `level` quantile of the distribution Beta(`a`, `b`)."""
    return find_quantile(lambda x: _compute_beta_cdf(x, a, b), level, 0, 1)


def find_quantile(cdf: Callable[[float], float], level: float, low: float, high: float) -> float:
    """Solve `cdf(x) = level` for x between `low` and `high`, by bisection."""
    if not 0 < level < 1:
        raise ValueError(f"level must be between 0 and 1, not {level}")
    for _ in range(52):
        middle = (low + high) / 2
        low, high = (middle, high) if cdf(middle) < level else (low, middle)
    return low


def _compute_beta_cdf(x: float, a: float, b: float) -> float:
    """Evaluate the regularised incomplete beta function I_x(a, b) (DLMF 8.17.22)."""
    if x * (a + b + 2) > a + 1 + 1e-9:  # the continued fraction converges slowly above this x
        return 1 - _compute_beta_cdf(1 - x, b, a)
    fraction, upper, lower = 1.0, 1.0, 0.0
    for step in count(1):
        m = step // 2
        numerator = -(a + m) * (a + b + m) if step % 2 else m * (b - m)
        term = numerator * x / ((a + step - 1) * (a + step))
        upper, lower = 1 + term / upper, 1 / (1 + term * lower)
        fraction *= upper * lower
        if step % 2 and abs(upper * lower - 1) < 1e-14:
            break
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    return math.exp(a * math.log(x) + b * math.log1p(-x) - log_beta) / (a * fraction)
