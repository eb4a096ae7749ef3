"""The first two scores of the wine data, before and after standardising."""

from collections.abc import Mapping

from matplotlib.figure import Figure

from eigenbook import datasets
from eigenbook.book.palette import GROUPS
from eigenbook.pca import pca, standardize


def draw(words: Mapping[str, str], narrow: bool) -> Figure:
    wine = datasets.load("wine")
    tables = {"raw": wine.X, "standardized": standardize(wine.X)}
    figure = Figure(figsize=(3.8, 5.6) if narrow else (6.4, 3.4), layout="constrained")
    panels = figure.subplots(2) if narrow else figure.subplots(1, 2)
    for axes, (name, X) in zip(panels, tables.items(), strict=True):
        fit = pca(X)
        T = fit.scores(X, 2)
        for cultivar, color, marker in zip("123", GROUPS, "os^", strict=False):
            points, label = T[wine.labels == cultivar], f"{words['cultivar']} {cultivar}"
            axes.scatter(*points.T, s=14, color=color, marker=marker, linewidths=0, label=label)
        x_label, y_label = (f"PC{j + 1} ({fit.shares[j]:.1%})" for j in range(2))
        axes.set(title=words[name], xlabel=x_label, ylabel=y_label)
    axes.set_aspect("equal", adjustable="datalim")
    handles, labels = axes.get_legend_handles_labels()
    style = {"markerscale": 1.8, "handlelength": 1, "columnspacing": 1.2}
    figure.legend(handles, labels, loc="outside lower center", ncols=3, **style)
    return figure
