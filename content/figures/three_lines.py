"""The least-squares line through four points, for three definitions of the residual."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from eigenbook.book.palette import AXIS, DATA, INK, RESIDUAL, RULE, TRIAL
from eigenbook.pca import covariance, pca

X = np.array([[3, 1], [1, 3], [-1, -3], [-3, -1]], dtype=float)


def draw(words: Mapping[str, str], narrow: bool) -> Figure:
    C = covariance(X)
    fits = {
        "vertical": (np.outer(X[:, 0], C[0] / C[0, 0]), TRIAL),
        "perpendicular": (pca(X).rebuild(X, 1), AXIS),
        "horizontal": (np.outer(X[:, 1], C[1] / C[1, 1]), INK),
    }
    figure = Figure(figsize=(3.8, 1.8) if narrow else (6.4, 2.7), layout="constrained")
    for ax, (name, (fitted, color)) in zip(figure.subplots(1, 3), fits.items(), strict=True):
        slope = fitted[0, 1] / fitted[0, 0]
        ax.axhline(0, color=RULE, lw=0.8)
        ax.axvline(0, color=RULE, lw=0.8)
        ax.axline((0, 0), slope=slope, color=color, lw=1.5)
        ax.plot([X[:, 0], fitted[:, 0]], [X[:, 1], fitted[:, 1]], color=RESIDUAL, ls="--", lw=1.3)
        ax.scatter(*X.T, s=20 if narrow else 32, color=DATA, zorder=3)
        ax.set(xlim=(-4, 4), ylim=(-4, 4), aspect="equal")
        ax.set_title(f"{words[name]}\n{words['slope']} {slope:.3g}")
        ax.set_axis_off()
    return figure
