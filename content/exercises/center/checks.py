from collections.abc import Mapping
from typing import Any

from eigenbook.cells import Mistake, array, close, function, table


def check(student: Mapping[str, Any]) -> None:
    center = function(student, "center")
    # Test a square table first: a mean along the wrong axis broadcasts there, so it is diagnosed.
    for n, d in [(4, 4), (5, 2), (3, 7), (6, 1), (1, 3)]:
        X = table(n, d)
        actual = array(center(X), "center(X)", shape=X.shape)
        if close(actual, X - X.mean(axis=0)):
            continue
        if close(actual, X - X.mean()):
            raise Mistake("one_mean")
        if close(actual, X - X.mean(axis=1, keepdims=True)):
            raise Mistake("row_means")
        if n == d and close(actual, X - X.mean(axis=1)):
            raise Mistake("row_means")
        if close(actual.mean(axis=0), [0] * d):
            raise Mistake("reshaped")
        raise Mistake("off_center", n=n, d=d)
