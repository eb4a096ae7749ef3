"""Transformations of the columns that precede PCA."""

import numpy as np
from numpy.typing import NDArray

from eigenbook.array_types import Array
from eigenbook.stepwise import BLOCK_CELL_COUNT, LazyMatrix, Matrix, Steps, split_range, split_rows


class LogDomainError(ValueError):
    """Column `column_index` has a value whose logarithm is undefined."""

    def __init__(self, column_index: int) -> None:
        super().__init__(f"column {column_index} of X has a value with no logarithm")
        self.column_index = column_index


def choose_log_offsets(X: Array) -> Array:
    """Choose the `offsets` (d,) of `log_transform` for `X` (n, d), which may hold NaN.

    A positive column gets 0. A column with zeros gets half its smallest positive value, so that
    the result does not depend on the column's unit, as it would with log(x + 1).
    """
    smallest = np.min(X, axis=0, where=X > 0, initial=np.inf)
    offsets: Array = np.where(np.isfinite(smallest), smallest / 2, 1) * (X == 0).any(axis=0)
    return offsets


def log_transform(X: Array, offsets: Array) -> Array:
    """Compute log₁₀(X + offsets) for `X` (n, d) and `offsets` (d,). NaN stays NaN.

    Raises LogDomainError for a negative value, or a zero in a column whose offset is 0.
    """
    is_invalid = (X < 0).any(axis=0) | ((X == 0).any(axis=0) & (offsets == 0))
    if is_invalid.any():
        raise LogDomainError(int(is_invalid.argmax()))
    logarithms: Array = np.add(X, offsets, order="C")
    np.log10(logarithms, out=logarithms)
    return logarithms


def center_and_scale(X: Array, *, standardize: bool) -> Steps[tuple[Array, Array]]:
    """Replace `X` (n, d) by (X − mean) / scale, in place. Returns `mean` (d,) and `scale` (d,).

    `scale` is the standard deviation if `standardize`, and 1 otherwise or for a constant column.
    """
    n, d = X.shape
    # Subtracting one row first removes a large offset, and a constant column, without error.
    origin, sums, squares = X[0].copy(), np.zeros(d), np.zeros(d)
    for rows in split_rows(X):
        X[rows] -= origin
        sums += np.einsum("ij->j", X[rows])
        yield
    for rows in split_rows(X):
        X[rows] -= sums / n
        squares += np.einsum("ij,ij->j", X[rows], X[rows])
        yield
    scale = np.ones(d)
    if standardize:
        np.sqrt(squares / max(n - 1, 1), out=scale, where=squares > 0)
        for rows in split_rows(X):
            X[rows] /= scale
            yield
    return origin + sums / n, scale


def center_rows(
    X: Array, indices: NDArray[np.intp], *, standardize: bool
) -> Steps[tuple[Matrix, Array, Array]]:
    """Return `X[indices]` after `center_and_scale`, its mean and its scale. `X` is unchanged.

    A result of over `BLOCK_CELL_COUNT` cells is a LazyMatrix, so `X` is not copied.
    """
    n, d = len(indices), X.shape[1]
    if n * d <= BLOCK_CELL_COUNT:
        Z = X[indices]
        return Z, *(yield from center_and_scale(Z, standardize=standardize))
    blocks = [indices[rows] for rows in split_range(n, BLOCK_CELL_COUNT // d)]
    origin, shift, squares, scale = X[indices[0]], np.zeros(d), np.zeros(d), np.ones(d)
    for block in blocks:
        shift += np.einsum("ij->j", X[block] - origin) / n
        yield
    mean = origin + shift
    for block in blocks if standardize else ():
        deviations = X[block] - mean
        squares += np.einsum("ij,ij->j", deviations, deviations)
        yield
    np.sqrt(squares / max(n - 1, 1), out=scale, where=squares > 0)

    def compute_tile(rows: slice, columns: slice) -> Array:
        tile: Array = X[indices[rows], columns]
        tile -= mean[columns]
        tile /= scale[columns]
        return tile

    return LazyMatrix((n, d), compute_tile), mean, scale
