"""One point cloud in sensor coordinates and in principal component coordinates."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from eigenbook.book.palette import AXIS, DATA, PROJECTION
from eigenbook.pca import pca
from eigenbook.synthetic import cloud


def draw(words: Mapping[str, str], narrow: bool) -> Figure:
    X = cloud(60, widths=(1.6, 0.75), tilt=35, mean=(6, 5), seed=27)
    fit = pca(X)
    T = fit.scores(X)
    t1, t2 = T[np.argmin(np.linalg.norm(T - (2.5, 1.5), axis=1))]
    score_path = np.array([[0, 0], [t1, 0], [t1, t2]])
    figure = Figure(figsize=(3.8, 6) if narrow else (6.4, 3.1), layout="constrained")
    left, right = figure.subplots(2) if narrow else figure.subplots(1, 2)
    for ax, mean, V in ((left, fit.mean, fit.axes), (right, np.zeros(2), np.eye(2))):
        ax.scatter(*(mean + T @ V.T).T, s=12, color=DATA, lw=0)
        for j, tip in enumerate((V * (4.3, 3)).T):
            ax.plot(*np.array([mean - tip, mean + tip]).T, color=AXIS, lw=1)
            ax.text(*mean + tip + (0, 0.3), f"PC{j + 1}", color=AXIS, ha="center")
        ax.plot(*(mean + score_path @ V.T).T, color=PROJECTION, lw=2.4, marker="o", markevery=[2])
        ax.set(xlim=mean[0] + np.array([-5, 5]), ylim=mean[1] + np.array([-4, 4]), aspect="equal")
    left.set(title=words["sensors"], xlabel=words["x"], ylabel=words["y"])
    right.set(title=words["scores"], xlabel=words["first"], ylabel=words["second"])
    return figure
