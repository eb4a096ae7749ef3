from collections.abc import Mapping
from typing import Any

import numpy as np

from eigenbook.cells import Mistake, array, close, function, parts, same_axes, table
from eigenbook.pca import pca, standardize


def check(student: Mapping[str, Any]) -> None:
    student_function = function(student, "my_pca")
    cases = [(30, 5, 0.9, False), (30, 5, 0.9, True), (6, 10, 0.7, True), (15, 4, 0.99, False)]
    for n, d, share, scale in cases:
        X = table(n, d, seed=d) * np.geomspace(1, 8, d)
        scaled = standardize(X) if scale else X
        fit = pca(scaled)
        k = int(np.searchsorted(np.cumsum(fit.shares), share)) + 1
        raw_scores, raw_rebuilt = parts(student_function(X, share, scale), "scores", "rebuilt")
        scores = array(raw_scores, "scores")
        if scores.ndim == 2 and len(scores) == n and scores.shape[1] != k:
            raise Mistake("wrong-k", share=share, scale=scale, k=k, found=scores.shape[1])
        if not same_axes(array(scores, "scores", shape=(n, k)), fit.scores(scaled, k)):
            raise Mistake("scores", scale=scale)
        rebuilt, expected = array(raw_rebuilt, "rebuilt", shape=(n, d)), fit.rebuild(scaled, k)
        if scale and close(rebuilt, expected):
            raise Mistake("still-standardized")
        if not close(rebuilt, X.mean(axis=0) + expected * X.std(0, ddof=1) if scale else expected):
            raise Mistake("units" if scale else "rebuilt")
