"""A point cloud as the centred table, as its scores UΣ, and as U."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from eigenbook.book.palette import AXIS, DATA, TRIAL
from eigenbook.pca import pca
from eigenbook.synthetic import cloud


def draw(words: Mapping[str, str], narrow: bool) -> Figure:
    X = cloud(160, widths=(1.8, 0.5), tilt=30, seed=7)
    fit = pca(X)
    T = fit.scores(X)
    highlighted_index = np.argmax(T[:, 0] + 3 * T[:, 1])
    stages = [
        (f"{words['table']}\n$X_c$", X - fit.mean, fit.axes),
        (f"{words['scores']}\n$U\\Sigma$", T, np.eye(2)),
        (f"{words['round']}\n$U$", T / np.sqrt(fit.variances), np.eye(2)),
    ]
    figure = Figure(figsize=(3.8, 1.8) if narrow else (6.4, 2.6), layout="constrained")
    for axes, (title, points, V) in zip(figure.subplots(1, 3), stages, strict=True):
        for v in V.T:
            axes.axline((0, 0), tuple(v), color=AXIS, linewidth=1)
        axes.scatter(*points.T, s=4 if narrow else 9, color=DATA, linewidths=0)
        axes.scatter(
            *points[highlighted_index], s=45 if narrow else 70, color=TRIAL, linewidths=0, zorder=3
        )
        axes.set(xlim=(-5, 5), ylim=(-5, 5), aspect="equal", title=title)
        axes.set_axis_off()
    return figure
