"""`choosing.shuffled_variances` and `choosing.held_out_errors` of a large table, in steps."""

import numpy as np

from eigenbook import choosing
from eigenbook.array_types import Array
from eigenbook.eigensolvers import compute_eigenvalues
from eigenbook.lab.table.model import IndexArray
from eigenbook.preprocessing import center_rows
from eigenbook.stepwise import LazyMatrix, Steps, compute_gram_matrix, split_rows
from eigenbook.truncated import TruncatedPCA


def compute_shuffled_variances(Z: Array) -> Steps[Array]:
    """Return `choosing.shuffled_variances(Z)` for the centred `Z` (n, d)."""
    n, d = Z.shape
    rng = np.random.default_rng(0)
    # The row indices of each column take a quarter or half of the memory of a shuffled copy.
    orders = np.tile(np.arange(n, dtype=np.min_scalar_type(n)), (d, 1))
    shuffled = LazyMatrix(
        (d, n),
        lambda columns, rows: np.take_along_axis(Z.T[columns], orders[columns, rows], axis=1),
    )
    largest: Array = np.zeros(min(n, d))
    for _ in range(choosing.count_shuffles(n, d)):
        for columns in split_rows(shuffled):
            rng.permuted(orders[columns], axis=1, out=orders[columns])
            yield
        gram = yield from compute_gram_matrix(shuffled)
        largest = np.maximum(largest, (yield from compute_eigenvalues(gram)))
    largest /= n - 1
    return largest


def compute_held_out_errors(Z: Array) -> Steps[Array]:
    """Return `choosing.held_out_errors(Z)` for `Z` (n, d)."""
    n, d = Z.shape
    fold = np.arange(n) % choosing.FOLD_COUNT
    max_k = max(min(choosing.DEFAULT_MAX_K, d - 1, int(np.count_nonzero(fold)) - 1), 0)
    errors = np.zeros(max_k + 1)
    for fold_index in range(min(choosing.FOLD_COUNT, n)):
        mean, V = yield from _fit_fold(Z, np.flatnonzero(fold != fold_index), max_k)
        held_out = Z[fold_index :: choosing.FOLD_COUNT]
        for rows in split_rows(held_out):
            sums = choosing.sum_cell_errors(held_out[rows] - mean, V)
            errors += np.pad(sums, (0, len(errors) - len(sums)), mode="edge")  # beyond the rank
            yield
    return errors / Z.size


def _fit_fold(Z: Array, indices: IndexArray, k: int) -> Steps[tuple[Array, Array]]:
    """Return the mean and the first `k` axes of the rows `indices` of `Z`."""
    training, mean, _ = yield from center_rows(Z, indices, standardize=False)
    model = TruncatedPCA(training)
    yield from model.extend(k)
    return mean, model.axes
