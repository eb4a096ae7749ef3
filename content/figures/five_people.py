"""Heights and weights of five people, with the first axis before and after centring."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from eigenbook.book.palette import AXIS, DATA, TRIAL
from eigenbook.pca import eigen, pca

X = np.array([[170, 65], [160, 52], [180, 80], [175, 70], [165, 60]], dtype=float)


def draw(words: Mapping[str, str], narrow: bool) -> Figure:
    fit, uncentered_axis = pca(X), eigen(X.T @ X)[1][:, 0]
    figure = Figure(figsize=(3.8, 5.6) if narrow else (6.4, 3), layout="constrained")
    overview, detail = (
        figure.subplots(2) if narrow else figure.subplots(1, 2, width_ratios=[1.5, 1])
    )
    for ax, marker_size in ((overview, 14), (detail, 36)):
        ax.axline((0, 0), tuple(uncentered_axis), color=TRIAL, ls="--", lw=1.4)
        ax.axline(tuple(fit.mean), tuple(fit.mean + fit.axes[:, 0]), color=AXIS, lw=1.4)
        ax.scatter(*X.T, s=marker_size, color=DATA, zorder=3)
        ax.set(aspect="equal", xlabel=words["height"])
    overview.set(xlim=(0, 210), ylim=(0, 140), ylabel=words["weight"], title=words["far"])
    overview.text(8, 48, words["uncentred"], color=TRIAL)
    overview.text(190, 106, "PC1", color=AXIS, ha="right")
    detail.set(xlim=(150, 190), ylim=(45, 85), title=words["near"])
    detail.set_ylabel(words["weight"] if narrow else "")
    for name, person in zip("ABCDE", X, strict=True):
        offset = (8, 0) if name == "D" else (5, -12)
        detail.annotate(name, person, offset, textcoords="offset points", color=DATA)
    return figure
