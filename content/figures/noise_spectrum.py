"""The eigenvalues of pure noise, between the Marchenko–Pastur edges."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from eigenbook.book.palette import DATA, RESIDUAL
from eigenbook.pca import pca
from eigenbook.synthetic import normal

VARIABLE_COUNT = 40


def draw(words: Mapping[str, str], narrow: bool) -> Figure:
    figure = Figure(figsize=(3.8, 2.6) if narrow else (6.4, 2.8), layout="constrained")
    panels = figure.subplots(1, 3, sharey=True)
    for axes, n in zip(panels, (50, 200, 2000), strict=True):
        variances = pca(normal(n, VARIABLE_COUNT, seed=1)).variances
        axes.scatter(
            np.arange(1, VARIABLE_COUNT + 1),
            variances,
            s=7 if narrow else 12,
            color=DATA,
            linewidths=0,
        )
        for sign in (-1, 1):
            edge = (1 + sign * np.sqrt(VARIABLE_COUNT / n)) ** 2
            axes.axhline(edge, color=RESIDUAL, linestyle="--", linewidth=1.2)
        axes.set(title=f"n = {n:,}", xticks=[1, 20, 40], yticks=range(4), ylim=(-0.15, 3.9))
    panels[0].set_ylabel(words["eigenvalue"])
    panels[1].set_xlabel(words["component"])
    return figure
