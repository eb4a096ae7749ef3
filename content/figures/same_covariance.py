"""Three point clouds with different shapes and the same covariance matrix."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from eigenbook.book.palette import AXIS, DATA
from eigenbook.synthetic import normal, with_covariance

C = np.array([[20 / 3, 4], [4, 20 / 3]])


def draw(words: Mapping[str, str], narrow: bool) -> Figure:
    angles = np.linspace(0, 2 * np.pi, 150)
    circle, noise = np.column_stack([np.cos(angles), np.sin(angles)]), normal(150, 2, seed=2)
    clusters = noise + np.outer(np.resize([-3, 3], 150), [2, 1])
    clouds = {"blob": noise, "ring": circle + 0.06 * noise, "clumps": clusters}
    ellipse = 2 * circle @ np.linalg.cholesky(C).T
    figure = Figure(figsize=(3.8, 1.55) if narrow else (6.4, 2.4), layout="constrained")
    for ax, (name, points) in zip(figure.subplots(1, 3), clouds.items(), strict=True):
        ax.scatter(*with_covariance(points, C).T, s=4 if narrow else 9, color=DATA, lw=0)
        ax.plot(*ellipse.T, color=AXIS, lw=1.4)
        ax.set(xlim=(-8, 8), ylim=(-8, 8), aspect="equal", title=words[name])
        ax.set_axis_off()
    return figure
