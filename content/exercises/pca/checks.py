from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from eigenbook.cells import Mistake, array, close, function, parts, same_axes, table
from eigenbook.pca import Array, pca

ILL_CONDITIONED_X = np.array([[1, 1], [-1, -1], [1e-9, -1e-9], [-1e-9, 1e-9]])


def check(student: Mapping[str, Any]) -> None:
    student_function = function(student, "pca")
    for n, d in [(12, 3), (40, 5), (5, 2)]:
        _check_table(student_function, table(n, d, seed=n))
    if not close(student_function(ILL_CONDITIONED_X)[1][1], 4e-18 / 3, within=1e-3):
        raise Mistake("lost-digits")


def _check_table(student_function: Callable[..., Any], X: Array) -> None:
    n, d = X.shape
    expected = pca(X)
    mean, variances, V = parts(student_function(X), "mean", "variances", "V")
    if not close(array(mean, "mean", shape=(d,)), expected.mean):
        raise Mistake("mean")

    variances = array(variances, "variances", shape=(d,))
    mistakes = {
        "columns": X.var(axis=0, ddof=1),
        "divided-by-n": expected.variances * (n - 1) / n,
        "not-divided": expected.variances * (n - 1),
        "not-squared": np.sqrt(expected.variances / (n - 1)),
        "singular-values": np.sqrt(expected.variances * (n - 1)),
        "ascending": expected.variances[::-1],
        "not-centered": np.linalg.svd(X, compute_uv=False) ** 2 / (n - 1),
    }
    if not close(variances, expected.variances):
        raise Mistake(
            next((key for key in mistakes if close(variances, mistakes[key])), "variances")
        )

    V = array(V, "V", shape=(d, d))
    if not same_axes(V, expected.axes):
        raise Mistake("transposed" if same_axes(V.T, expected.axes) else "directions")
