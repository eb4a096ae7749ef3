"""Choose the columns that a plot draws as labelled arrows."""

import math

import numpy as np

from eigenbook.array_types import Array
from eigenbook.lab.views.plots.axes import MAX_BAR_COUNT

_PARALLEL_COSINE = math.cos(math.radians(20))


def select_arrows(V: Array, max_count: int) -> list[int]:
    """Return the indices of the longest rows of `V`. If it has many, near-parallels are skipped."""
    lengths = np.hypot(*V.T)
    # A shorter arrow would be no longer than its head.
    is_candidate = (lengths >= lengths.max() / 10) & (lengths > 0)
    selected: list[int] = []
    while is_candidate.any() and len(selected) < max_count:
        j = int((lengths * is_candidate).argmax())
        selected.append(j)
        is_candidate[j] = False
        if len(V) > MAX_BAR_COUNT:
            is_candidate &= V @ V[j] < _PARALLEL_COSINE * lengths * lengths[j]
    return selected
