"""One point cloud after centring, standardising, PCA whitening and ZCA whitening."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from eigenbook.book.palette import DATA, RESIDUAL
from eigenbook.pca import center, pca, standardize
from eigenbook.synthetic import cloud


def draw(words: Mapping[str, str], narrow: bool) -> Figure:
    X = cloud(200, widths=(0.45, 1.6), tilt=-22, seed=4)
    fit = pca(X)
    Z = fit.scores(X) / np.sqrt(fit.variances)
    is_highlighted = Z[:, 0] > 1
    tables = {"centered": center(X), "standardized": standardize(X), "pca": Z}
    tables["zca"] = Z @ fit.axes.T
    figure = Figure(figsize=(3.8, 4.1) if narrow else (5.6, 5.8), layout="constrained")
    panels = figure.subplots(2, 2, sharex=True, sharey=True).flat
    for axes, (name, Y) in zip(panels, tables.items(), strict=True):
        axes.scatter(*Y[~is_highlighted].T, s=6 if narrow else 10, color=DATA, linewidths=0)
        axes.scatter(
            *Y[is_highlighted].T, s=14 if narrow else 22, color=RESIDUAL, marker="^", linewidths=0
        )
        axes.set(title=words[name], xlim=(-4.5, 4.5), ylim=(-4.5, 4.5), aspect="equal")
        axes.set(xticks=[-3, 0, 3], yticks=[-3, 0, 3])
    return figure
