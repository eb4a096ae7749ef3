"""Rules for the number k of principal components to keep.

`variances` (r,) holds eigenvalues in descending order. Each rule returns 0 for constant data.
"""

from typing import NamedTuple

import numpy as np

from eigenbook.array_types import Array
from eigenbook.pca import TIE, center, leading_axes, row_products

MAX_SHUFFLE_COUNT = 19  # independent columns exceed the largest of 19 with probability 1/20
MAX_MULTIPLICATION_COUNT = 10**8  # a large table gets fewer shuffles; its shuffles vary less
FOLD_COUNT = 5
DEFAULT_MAX_K = 20  # the largest k that cross-validation tries by default


class Choices(NamedTuple):
    """The k that each rule selects."""

    cumulative: int
    elbow: int
    kaiser: int
    parallel: int
    cross_validation: int


def choices(X: Array, variances: Array, share: float = 0.9) -> Choices:
    """Apply every rule to `X` (n, d), whose eigenvalues are `variances`.

    Standardise `X` beforehand if required. `share` is the threshold of `cumulative`.
    """
    return Choices(
        cumulative=cumulative(variances, share),
        elbow=elbow(variances),
        kaiser=kaiser(variances, X.shape[1]),
        parallel=parallel(variances, shuffled_variances(X)),
        cross_validation=cross_validation(held_out_errors(X)),
    )


def cumulative(variances: Array, share: float) -> int:
    """Return the smallest k whose components explain at least the fraction `share` of variance."""
    totals = np.concatenate([[0], np.cumsum(variances)])
    return int(np.argmax(totals >= share * (1 - TIE) * totals[-1]))


def elbow(variances: Array) -> int:
    """Count the eigenvalues before the one farthest below the line from the first to the last."""
    gaps = np.linspace(variances[0], variances[-1], len(variances)) - variances
    if gaps.max() <= TIE * variances[0]:  # no elbow: count the eigenvalues above the last
        return int(np.count_nonzero(variances - variances[-1] > TIE * variances[0]))
    return int(np.argmax(gaps))


def kaiser(variances: Array, d: int) -> int:
    """Count the eigenvalues above the mean of all `d`, which is 1 for standardised data."""
    return int(np.count_nonzero(variances > (1 + TIE) * variances.sum() / d))


def parallel(variances: Array, by_chance: Array) -> int:
    """Count the leading eigenvalues that exceed `by_chance` (r,), from `shuffled_variances`."""
    exceeds = variances - by_chance > TIE * variances[0]
    return int(np.cumprod(exceeds).sum())


def cross_validation(errors: Array) -> int:
    """Return the smallest k that minimises `errors`, the result of `held_out_errors`."""
    return int(np.argmax(errors <= errors.min() + TIE * errors[0]))


def shuffled_variances(X: Array, seed: int = 0) -> Array:
    """Compute the eigenvalues of copies of `X` (n, d) with independently shuffled columns.

    Returns shape (min(n, d),): entry j is the largest j-th eigenvalue among the copies.
    `seed` seeds the shuffles.
    """
    n, d = X.shape
    rng = np.random.default_rng(seed)
    columns = center(X).T.copy()  # (d, n)
    spectra = []
    for _ in range(count_shuffles(n, d)):
        rng.permuted(columns, axis=1, out=columns)
        spectra.append(np.linalg.eigvalsh(row_products(columns if d <= n else columns.T)))
    largest: Array = np.max(spectra, axis=0)[::-1] / (n - 1)
    return largest


def count_shuffles(n: int, d: int) -> int:
    """Return the number of shuffled copies for a table of shape (`n`, `d`)."""
    return min(max(MAX_MULTIPLICATION_COUNT // (n * d * min(n, d)), 1), MAX_SHUFFLE_COUNT)


def held_out_errors(X: Array, most: int = DEFAULT_MAX_K) -> Array:
    """Cross-validate the mean squared error of predicting a cell from the rest of its row.

    Every fifth row of `X` (n, d) is held out in turn, and the components are fitted to the others.
    With P = V_k V_kᵀ and the row's residual e, the prediction error of cell j is e_j / (1 − P_jj).

    Returns one error for each k = 0, 1, …, up to `most` or the largest k that `X` supports.
    The error is infinite where the rest of a row does not determine a cell.
    """
    n, d = X.shape
    fold = np.arange(n) % FOLD_COUNT
    most = max(min(most, d - 1, int(np.count_nonzero(fold)) - 1), 0)
    errors = np.zeros(most + 1)
    for fold_index in range(min(FOLD_COUNT, n)):
        training = X[fold != fold_index]
        mean = training.mean(axis=0)
        residuals = X[fold == fold_index] - mean
        if len(residuals) > d:  # the d rows of R have the same sums of squares
            residuals = np.linalg.qr(residuals, mode="r")
        errors += sum_cell_errors(residuals, leading_axes(training - mean, most))
    return errors / X.size


def sum_cell_errors(Z: Array, V: Array) -> Array:
    """Sum the squared errors of predicting each cell of the centred `Z` (m, d) from its row.

    Returns shape (K + 1,): entry k uses the first k of the axes `V` (d, K).
    """
    residuals, axes = Z.copy(), V.T.copy()
    squares = np.empty_like(axes)  # of e_j, summed over the rows
    for k, scores in enumerate(np.einsum("kj,ij->ki", axes, Z)):
        residuals -= scores[:, None] * axes[k]
        squares[k] = np.einsum("ij,ij->j", residuals, residuals)
    denominators = 1 - np.cumsum(axes**2, axis=0)  # 1 − P_jj
    errors = np.sum(squares / denominators.clip(TIE) ** 2, axis=1)
    return np.append(np.sum(Z**2), np.where(denominators.min(axis=1) > TIE, errors, np.inf))
