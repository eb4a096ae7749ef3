"""The acceptance regions of univariate control charts and of the limits on T² and Q."""

from collections.abc import Mapping
from statistics import NormalDist

import numpy as np
from matplotlib.figure import Figure

from eigenbook.book.palette import AXIS, DATA, INK, MUTED, PROJECTION, RESIDUAL
from eigenbook.synthetic import cloud, rotation

WAFERS = {"A": (3, 3), "B": (3, -3), "C": (9, 9), "D": (5, 1)}
SQUARE = np.array([[1, 1], [1, -1], [-1, -1], [-1, 1], [1, 1]])


def draw(words: Mapping[str, str], narrow: bool) -> Figure:
    figure = Figure(figsize=(3.8, 3.7) if narrow else (5.6, 5.2), layout="constrained")
    axes = figure.subplots()
    in_control = cloud(150, widths=(3, 1), tilt=45, seed=1)
    axes.scatter(
        in_control[:, 0],
        in_control[:, 1],
        s=6 if narrow else 9,
        color=DATA,
        alpha=0.7,
        linewidths=0,
    )
    axes.plot([-6.2, 10], [-6.2, 10], color=AXIS, linewidth=1)
    axes.plot(*(3 * np.sqrt(5) * SQUARE).T, ":", color=MUTED)
    axes.text(-6.7, 7.1, words["separate"], color=MUTED)

    corners = NormalDist().inv_cdf(0.995) * SQUARE * (3, 1) @ rotation(45).T
    for side in range(4):
        style, color = ("--", RESIDUAL) if side % 2 else ("-", PROJECTION)
        axes.plot(*corners[side : side + 2].T, style, color=color, linewidth=2)
    text_style = {"ha": "center", "va": "center", "rotation_mode": "anchor"}
    axes.text(-2.7, 2.7, words["q"], text_style, color=RESIDUAL, rotation=45)
    axes.text(-7.5, -7.5, words["t2"], text_style, color=PROJECTION, rotation=-45)
    for name, position in WAFERS.items():
        axes.plot(*position, "D", color=INK, markersize=6)
        axes.annotate(name, position, xytext=(6, -12), textcoords="offset points", color=INK)
    axes.set(xlim=(-10, 11), ylim=(-10, 11), xlabel=words["center"], ylabel=words["edge"])
    axes.set(aspect="equal", xticks=range(-10, 11, 5), yticks=range(-10, 11, 5))
    return figure
