from collections.abc import Mapping
from typing import Any

import numpy as np

from eigenbook.cells import Mistake, array, function

# (variances, share, k). The last three cases equal `share` exactly, with no rounding error.
CASES: list[tuple[list[float], float, int]] = [
    ([5, 3, 0.8, 0.7, 0.5], 0.9, 4),
    ([60, 30, 10], 0.7, 2),
    ([0.04, 0.003, 0.002], 0.5, 1),
    ([2, 2, 2, 2, 2, 2], 0.99, 6),
    ([4, 2, 1, 1], 0.75, 2),
    ([4, 2, 1, 1], 1, 4),
    ([3, 1, 0, 0], 1, 2),
]


def check(student: Mapping[str, Any]) -> None:
    choose_k = function(student, "choose_k")
    for variances, share, k in CASES:
        actual = float(array(choose_k(np.array(variances, dtype=float), share), "k", shape=()))
        if actual == k:
            continue
        if sum(variances[:k]) == share * sum(variances):
            raise Mistake("at-least", variances=variances, share=share, found=actual, k=k)
        if actual == k - 1:
            raise Mistake("one-short", variances=variances, share=share, found=actual, k=k)
        raise Mistake("wrong-k", variances=variances, share=share, found=actual, k=k)
