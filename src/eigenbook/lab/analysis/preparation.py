"""The log transform and the filling of missing cells, as the reader's options select them."""

from typing import Literal, NamedTuple

import numpy as np

from eigenbook import imputation, preprocessing
from eigenbook.array_types import Array
from eigenbook.lab.table import TableError
from eigenbook.lab.table.progress import ProgressCallback
from eigenbook.lab.table.text import truncate_text

_MAX_FILL_COMPONENT_COUNT = 5
_FILL_CELL_BUDGET = 10**8  # cells times iterations
_MIN_FILL_ITERATION_COUNT, _MAX_FILL_ITERATION_COUNT = 20, 2000
_MAX_SMALL_CELL_COUNT = 100_000
_SMALL_FILL_TOLERANCE, _LARGE_FILL_TOLERANCE = 1e-6, 5e-3  # in standard deviations


class AnalysisOptions(NamedTuple):
    standardize: bool = True
    log: bool = False  # precedes filling and centring
    fill: Literal["mean", "pca"] = "pca"  # the method for NaN cells


class FillReport(NamedTuple):
    cell_count: int
    component_count: int = 0  # 0 if the cells hold their column's mean
    has_converged: bool = True


def copy_transformed(X: Array, log_offsets: Array | None, column_names: list[str]) -> Array:
    """Return a C-ordered copy of `X`, or its logarithms if there are `log_offsets`."""
    if log_offsets is None:
        return np.array(X, order="C")
    try:
        return preprocessing.log_transform(X, log_offsets)
    except preprocessing.LogDomainError as error:
        name = truncate_text(column_names[error.column_index])
        raise TableError("log_negative", column=name) from None


def fill_cells(X: Array, options: AnalysisOptions, on_progress: ProgressCallback) -> FillReport:
    """Fill the NaN cells of `X` (n, d) in place."""
    cell_count = int(np.count_nonzero(np.isnan(X)))
    if not cell_count:
        return FillReport(0)
    n, d = X.shape
    # At least half of the components remain, to estimate the noise variance.
    k = min(_MAX_FILL_COMPONENT_COUNT, d // 2, (n - 1) // 2)
    if options.fill == "mean" or not k:
        imputation.fill_with_means(X)
        return FillReport(cell_count)
    tolerance = _SMALL_FILL_TOLERANCE if X.size <= _MAX_SMALL_CELL_COUNT else _LARGE_FILL_TOLERANCE
    iteration_count = max(_FILL_CELL_BUDGET // X.size, _MIN_FILL_ITERATION_COUNT)
    iteration_count = min(iteration_count, _MAX_FILL_ITERATION_COUNT)
    changes = imputation.iterate_filling(X, k, standardize=options.standardize)
    for iteration in range(iteration_count):
        on_progress("filling", iteration / iteration_count)
        if next(changes) < tolerance:
            return FillReport(cell_count, k)
    return FillReport(cell_count, k, has_converged=False)
