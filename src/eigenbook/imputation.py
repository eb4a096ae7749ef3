"""Filling missing cells, which are NaN, by iterated PCA (Josse and Husson, 2012)."""

from collections.abc import Iterator

import numpy as np

from eigenbook.array_types import Array
from eigenbook.pca import TIE, leading_axes
from eigenbook.preprocessing import center_and_scale
from eigenbook.stepwise import multiply_rows, run_steps, split_rows

_MAX_EXACT_OPERATION_COUNT = 10**6  # n·d·min(n, d); above it, an iteration only refines the axes


def fill_with_means(X: Array) -> None:
    """Replace each NaN of `X` (n, d), in place, by the mean of the rest of its column."""
    is_observed = ~np.isnan(X)
    if not (has_values := is_observed.any(axis=0)).all():
        raise ValueError(f"column {has_values.argmin()} of X has no observed value")
    np.copyto(X, X.mean(axis=0, where=is_observed), where=~is_observed)


def compute_shrinkage(variances: Array, total_variance: float, component_count: int) -> Array:
    """Return (λ − σ²)/λ, the share of signal in each of the leading `variances` (k,).

    The noise variance σ² is the mean of the other eigenvalues. There are `component_count`
    eigenvalues in all, and their sum is `total_variance`.
    """
    noise = max(total_variance - variances.sum(), 0) / max(component_count - len(variances), 1)
    shrinkage: Array = (variances - noise).clip(0) / np.where(variances > 0, variances, 1)
    return shrinkage


def iterate_filling(
    X: Array, k: int, *, standardize: bool = False, regularize: bool = True, center: bool = True
) -> Iterator[float]:
    """Fill the NaN of `X` (n, d) in place, and improve the filled cells at each iteration.

    The cells start at their column's mean. An iteration fits `k` components to the filled matrix,
    and replaces the cells by their reconstruction. It yields their root-mean-square change, in
    standard deviations of their columns. The iterator never ends.

    `regularize` multiplies the scores by `compute_shrinkage`, so that the cells do not fit noise.
    `center=False` fits the matrix as it is, neither centred nor standardised.
    """
    n, d = X.shape
    if not 0 < k <= min(n, d):
        raise ValueError(f"k must be between 1 and {min(n, d)}, not {k}")
    rows, columns = np.nonzero(np.isnan(X))
    fill_with_means(X)
    deviations = X.std(axis=0)
    units = np.where(deviations > 0, deviations, 1)[columns]
    Z, mean, scale = np.empty((n, d)), np.zeros(d), np.ones(d)
    V = np.random.default_rng(0).normal(size=(d, k))
    T = np.empty((n, 0))
    while True:
        Z[:] = X
        if center:
            mean, scale = run_steps(center_and_scale(Z, standardize=standardize))
        if n * d * min(n, d) <= _MAX_EXACT_OPERATION_COUNT:
            V = leading_axes(Z, k)
            T = Z @ V
        else:  # Z has hardly changed, so one step of subspace iteration updates the axes
            T = T if T.size else run_steps(multiply_rows(Z, V.T))
            V = np.linalg.qr(run_steps(multiply_rows(T.T, Z.T)).T).Q
            T = run_steps(multiply_rows(Z, V.T))
        weights = np.ones(k)
        if regularize:
            weights = compute_shrinkage(np.sum(T**2, 0), np.einsum("ij,ij", Z, Z), min(n - 1, d))
        cells = np.zeros(len(rows))
        for j in range(k):
            cells += weights[j] * T[rows, j] * V[columns, j]
        cells = mean[columns] + scale[columns] * cells
        changes = (cells - X[rows, columns]) / units
        X[rows, columns] = cells
        yield float(np.linalg.norm(changes)) / max(len(cells), 1) ** 0.5


def fill_missing(
    X: Array,
    k: int,
    *,
    standardize: bool = False,
    regularize: bool = True,
    tolerance: float = 1e-6,
    max_iteration_count: int = 10_000,
) -> Array:
    """Return a copy of `X` (n, d), filled by `iterate_filling` until a change is below `tolerance`.

    Raises LinAlgError if that takes more than `max_iteration_count` iterations.
    """
    filled = X.astype(np.float64)
    changes = iterate_filling(filled, k, standardize=standardize, regularize=regularize)
    if not any(next(changes) < tolerance for _ in range(max_iteration_count)):
        raise np.linalg.LinAlgError(f"no convergence in {max_iteration_count} iterations")
    return filled


def fill_new_rows(Z: Array, V: Array, shrinkage: Array) -> None:
    """Fill the NaN of `Z` (m, d) in place from a fitted model, whose axes are `V` (d, k).

    `Z` is centred and scaled as the training rows were, and `shrinkage` (k,) is the result of
    `compute_shrinkage`. Each cell becomes its own reconstruction, as in `iterate_filling`. That is
    a linear system in the row's scores, t = V_observedᵀ z + V_missingᵀ V_missing (shrinkage · t).
    """
    d, k = V.shape
    shrinkage = shrinkage.clip(0, 1 - TIE)  # the system is singular for 1 and too few cells
    outer_products = np.einsum("ja,jb->abj", V, V).reshape(k * k, d)
    for rows in split_rows(Z):
        is_missing = np.isnan(Z[rows])
        observed = np.where(is_missing, 0, Z[rows])
        overlaps = run_steps(multiply_rows(is_missing.astype(np.float64), outer_products))
        systems = np.eye(k) - overlaps.reshape(len(observed), k, k) * shrinkage
        T = np.linalg.solve(systems, (observed @ V)[:, :, None])[:, :, 0]
        Z[rows] = np.where(is_missing, (T * shrinkage) @ V.T, observed)
