from collections.abc import Mapping
from typing import Any

import numpy as np

from eigenbook.cells import Mistake, array, close, function, parts, same_axes, table
from eigenbook.pca import pca


def check(student: Mapping[str, Any]) -> None:
    student_function = function(student, "gram_pca")
    with_duplicate_rows = table(4, 12, seed=3)[[0, 1, 2, 3, 0, 1]]
    for X in (table(4, 9, seed=1), 1e-8 * table(7, 30, seed=2), with_duplicate_rows):
        (n, d), fit = X.shape, pca(X)
        with np.errstate(all="ignore"):
            values, directions = parts(student_function(X), "variances", "V")
        variances, expected = array(values, "variances"), fit.variances[: fit.rank]
        if variances.shape != expected.shape:
            raise Mistake("count", n=n, rank=fit.rank, found=variances.size)
        if not close(variances, expected):
            has_wrong_divisor = any(
                close(variances, expected * factor) for factor in (n - 1, (n - 1) / n)
            )
            raise Mistake("divisor" if has_wrong_divisor else "variances")
        V = array(directions, "V")
        if V.shape == (n, fit.rank):
            raise Mistake("returned-u", n=n, d=d)
        V = array(V, "V", shape=(d, fit.rank))
        if not close(np.linalg.norm(V, axis=0), np.ones(fit.rank), within=1e-6):
            raise Mistake("not-unit")
        if not same_axes(V, fit.axes[:, : fit.rank]):
            raise Mistake("directions")
