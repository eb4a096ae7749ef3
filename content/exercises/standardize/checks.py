from collections.abc import Mapping
from typing import Any

import numpy as np

from eigenbook.cells import Mistake, array, close, function, table
from eigenbook.pca import center, standardize


def check(student: Mapping[str, Any]) -> None:
    student_function = function(student, "standardize")
    for n, d in [(6, 3), (20, 4), (3, 2)]:
        X = table(n, d, seed=n) * np.geomspace(1e-3, 1e3, d)
        actual = array(student_function(X), "standardize(X)", shape=(n, d))
        mistakes = {
            "not-scaled": center(X),
            "not-centered": X / X.std(axis=0, ddof=1),
            "divided-by-n": center(X) / X.std(axis=0),
            "variance": center(X) / X.var(axis=0, ddof=1),
            "one-scale": center(X) / X.std(ddof=1),
        }
        if not close(actual, standardize(X)):
            raise Mistake(next((key for key in mistakes if close(actual, mistakes[key])), "wrong"))

    for constant in (5.0, 0.1):  # the floating-point mean of three 0.1s differs from 0.1
        X = np.column_stack([[1.0, 2.0, 6.0], np.full(3, constant)])
        with np.errstate(all="ignore"):
            if not close(student_function(X), standardize(X)):
                raise Mistake("constant", value=constant)
