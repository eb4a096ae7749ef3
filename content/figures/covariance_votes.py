"""The sign of each point's contribution to the covariance, for three covariances."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from eigenbook.book.palette import MUTED, PROJECTION, RESIDUAL
from eigenbook.synthetic import normal, with_covariance


def draw(words: Mapping[str, str], narrow: bool) -> Figure:
    figure = Figure(figsize=(3.8, 1.75) if narrow else (6.4, 2.4), layout="constrained")
    marker_size, separator = (8, "\n") if narrow else (14, " ")
    for ax, c in zip(figure.subplots(1, 3), (0.8, 0, -0.8), strict=True):
        X = with_covariance(normal(70, 2, seed=4), np.array([[1, c], [c, 1]]))
        is_positive = X.prod(axis=1) > 0
        ax.axhline(0, color=MUTED, lw=0.8)
        ax.axvline(0, color=MUTED, lw=0.8)
        ax.scatter(*X[is_positive].T, s=marker_size, color=PROJECTION, lw=0)
        ax.scatter(*X[~is_positive].T, s=marker_size, color=RESIDUAL, marker="x", lw=1.1)
        ax.set(xlim=(-3, 3), ylim=(-3, 3), aspect="equal")
        ax.set_title(f"{words['covariance']}{separator}{c}".replace("-", "−"))
        ax.set_axis_off()
    return figure
