"""PCA of a wide table of noise: large eigenvalues, and small score variance on new samples."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from eigenbook.book.palette import AXIS, DATA, RESIDUAL
from eigenbook.pca import pca


def draw(words: Mapping[str, str], narrow: bool) -> Figure:
    X_train, X_new = np.random.default_rng(0).normal(size=(2, 25, 2000))
    fit = pca(X_train)
    figure = Figure(figsize=(3.8, 2.9) if narrow else (6.4, 3.4), layout="constrained")
    left, right = figure.subplots(1, 2)
    left.plot(
        np.arange(1, 25), fit.variances[:24], "o", color=AXIS, markersize=2.5 if narrow else 4
    )
    left.axhline(1, color=RESIDUAL, linestyle="--")
    left.text(1, 6, words["truth"], color=RESIDUAL)
    left.set(xlabel=words["component"], ylabel=words["eigenvalue"], ylim=(-4, 110))
    for name, X, color, marker in [("old", X_train, DATA, "o"), ("new", X_new, RESIDUAL, "^")]:
        T = fit.scores(X, 2)
        right.scatter(
            *T.T,
            s=12 if narrow else 20,
            color=color,
            marker=marker,
            linewidths=0,
            label=words[name],
        )
    right.set(xlabel="PC1", ylabel="PC2")
    right.set_aspect("equal", adjustable="datalim")
    figure.legend(loc="outside upper right", ncols=2, handletextpad=0, columnspacing=0.8)
    return figure
