from collections.abc import Mapping
from typing import Any

import numpy as np

from eigenbook.cells import Mistake, array, close, function, same_axes, table
from eigenbook.pca import center, pca, standardize


def check(student: Mapping[str, Any]) -> None:
    student_function = function(student, "whiten")
    for n, d in [(12, 3), (6, 2), (40, 5)]:
        X = table(n, d, seed=n)
        actual = array(student_function(X), "whiten(X)", shape=(n, d))
        fit = pca(X)
        T = fit.scores(X)
        Z = T / np.sqrt(fit.variances)
        if same_axes(actual, Z):
            continue
        if not close(center(actual), actual):
            raise Mistake("not-centered")
        mistakes = {
            "not-scaled": T,
            "variance": T / fit.variances,
            "divided-by-n": T / T.std(axis=0),
            "standardized": standardize(X),
            "zca": Z @ fit.axes.T,
        }
        raise Mistake(next((key for key in mistakes if same_axes(actual, mistakes[key])), "wrong"))
