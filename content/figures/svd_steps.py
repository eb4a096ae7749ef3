"""The image of the unit circle after each factor of an SVD."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from eigenbook.book.palette import AXIS, INK, MUTED, RULE, TRIAL

A = np.array([[1.5, 0], [2, 2.5]])
V = np.array([[1, -1], [1, 1]]) / np.sqrt(2)  # signs chosen so that V is a rotation


def draw(words: Mapping[str, str], narrow: bool) -> Figure:
    sigma = np.linalg.norm(A @ V, axis=0)
    steps = {"start": np.eye(2), "turn": V.T, "stretch": np.diag(sigma) @ V.T, "again": A}
    vector_labels = [("v₁", "v₂"), ("", ""), ("σ₁", "σ₂"), ("σ₁u₁", "σ₂u₂     ")]
    angles = np.linspace(0, 2 * np.pi, 100)
    figure = Figure(figsize=(3.8, 4) if narrow else (6.4, 2.7), layout="constrained")
    if narrow:
        axis_limits = [(4.5, -1.6, 1.9), (2.7, -1.6, 1.9), (4.5, -3.6, 4.4), (2.7, -3.6, 4.4)]
        panels = figure.subplots(2, 2, width_ratios=[4.5, 2.7], height_ratios=[3.5, 8]).flat
    else:
        axis_limits = [(half_width, -3.6, 4.4) for half_width in (2, 1.8, 4.5, 2.7)]
        panels = figure.subplots(1, 4, width_ratios=[limits[0] for limits in axis_limits]).flat
    for ax, (step, M), labels, limits in zip(
        panels, steps.items(), vector_labels, axis_limits, strict=True
    ):
        half_width, bottom, top = limits
        ax.axhline(0, color=RULE, lw=0.8)
        ax.axvline(0, color=RULE, lw=0.8)
        ax.plot(*M @ [np.cos(angles), np.sin(angles)], color=MUTED, lw=1.2)
        for tip, label, color in zip((M @ V).T, labels, (AXIS, TRIAL), strict=True):
            arrow = {"arrowstyle": "-|>", "color": color, "shrinkA": 0, "shrinkB": 0, "lw": 1.5}
            ax.annotate("", tip, (0, 0), arrowprops=arrow)
            ax.text(
                *tip * (1 + 0.75 / np.hypot(*tip)), label, color=color, ha="center", va="center"
            )
        ax.set(xlim=(-half_width, half_width), ylim=(bottom, top), aspect="equal")
        ax.set_title(words[step], color=INK)
        ax.set_axis_off()
    return figure
