from collections.abc import Mapping
from typing import Any

import numpy as np

from eigenbook.cells import Mistake, array, close, function, table


def check(student: Mapping[str, Any]) -> None:
    covariance = function(student, "covariance")
    for n, d in [(5, 2), (30, 4), (3, 6), (8, 1)]:
        X = table(n, d)
        C = np.cov(X, rowvar=False).reshape(d, d)
        actual = array(covariance(X), "covariance(X)")
        if actual.shape == (n, n):
            raise Mistake("rowvar", n=n, d=d)
        if close(array(actual, "covariance(X)", shape=(d, d)), C):
            continue
        if close(actual, C * (n - 1) / n):
            raise Mistake("divided_by_n")
        if close(actual, C * (n - 1)):
            raise Mistake("undivided")
        if any(close(actual, X.T @ X / count) for count in (n, n - 1)):
            raise Mistake("uncentered")
        raise Mistake("wrong", n=n, d=d)
