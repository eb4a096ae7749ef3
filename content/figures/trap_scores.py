"""Score plots of four tables with different shapes and the same eigenvalues."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from eigenbook.book.palette import DATA
from eigenbook.pca import Array, pca
from eigenbook.synthetic import normal


def compute_score_tables() -> dict[str, Array]:
    """Return each table's scores, shape (60, 2), scaled to the variances 4 and 1."""
    noise, positions = normal(60, 2, seed=5), np.linspace(-1, 1, 60)
    shapes = {
        "cloud": noise * (2, 1),
        "outlier": np.vstack([noise[1:], (40, 0)]),
        "curve": np.column_stack([2 * positions, positions**2]) + 0.03 * noise,
        "groups": noise * (3, 0.12) + np.outer(np.sign(positions), (0, 1)),
    }
    fits = {name: pca(X) for name, X in shapes.items()}
    return {
        name: fit.scores(shapes[name]) * np.sqrt((4, 1) / fit.variances)
        for name, fit in fits.items()
    }


def draw(words: Mapping[str, str], narrow: bool) -> Figure:
    figure = Figure(figsize=(3.8, 3.8) if narrow else (6.4, 4.4), layout="constrained")
    panels = figure.subplots(2, 2, sharey=True).flat
    for axes, (name, T) in zip(panels, compute_score_tables().items(), strict=True):
        axes.scatter(*T.T, s=9 if narrow else 14, color=DATA, linewidths=0)
        axes.set(title=words[name], ylim=(-3.2, 3.2), yticks=[-2, 0, 2])
    figure.supxlabel("PC1", fontsize="medium")
    figure.supylabel("PC2", fontsize="medium")
    return figure
