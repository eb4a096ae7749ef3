from collections.abc import Mapping
from typing import Any

import numpy as np

from eigenbook.cells import Mistake, array, close, function, table


def check(student: Mapping[str, Any]) -> None:
    project = function(student, "project")
    for n, u in [(5, [0.6, 0.8]), (4, [3.0, 4]), (1, [0.0, -2, 0]), (7, [1, -2, 0.5, 3])]:
        X, direction = table(n, len(u)), np.array(u)
        squared_length = direction @ direction
        projections = np.outer(X @ direction, direction) / squared_length
        actual = array(project(X, direction), "project(X, u)")
        if actual.shape in [(n,), (n, 1)]:
            raise Mistake("coordinates")
        if close(array(actual, "project(X, u)", shape=X.shape), projections):
            continue
        if any(close(actual, projections * squared_length**power) for power in (1, 0.5)):
            raise Mistake("length")
        if close(actual, X - projections):
            raise Mistake("residuals")
        raise Mistake("wrong", n=n, d=len(u))
