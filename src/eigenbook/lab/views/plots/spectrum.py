"""The scree plot and the reconstruction error as a function of k."""

from functools import partial

import numpy as np

from eigenbook import sim
from eigenbook.lab.analysis import Analysis
from eigenbook.lab.formatting import format_percent
from eigenbook.lab.translator import LabTranslator
from eigenbook.lab.views.plots.axes import (
    MAX_BAR_COUNT,
    choose_axis_unit,
    compute_integer_ticks,
    format_component,
)
from eigenbook.lab.views.plots.plot import LabPlot


def plot_scree(analysis: Analysis, k: int, translate: LabTranslator) -> LabPlot:
    variances = analysis.variances[: min(analysis.rank, MAX_BAR_COUNT)]
    unit, unit_suffix = choose_axis_unit(variances[0])
    x, heights = np.arange(1.0, len(variances) + 1), variances / unit
    mean_height = analysis.total_variance / analysis.d / unit
    marks = [
        sim.Bars(heights[:k], role="axis"),
        sim.Bars(heights[k:], x=x[k:], faint=True),
        sim.Rule(y=mean_height, dashed=True, label=translate("plot.average")),
    ]
    chart = sim.Chart(
        marks,
        x=(0.4, len(x) + 0.6),
        y=(0, 1.08 * heights[0]),
        xticks=compute_integer_ticks(1, len(x)),
        xlabel=translate("plot.component"),
        ylabel=translate("plot.eigenvalue") + unit_suffix,
    )
    shares = analysis.shares
    description = translate(
        "describe.scree",
        first=format_percent(shares[0]),
        k=k,
        kept=format_percent(shares[:k].sum()),
    )
    points = np.column_stack([x, heights])
    return LabPlot(chart, description, points, partial(format_component, analysis))


def plot_reconstruction_error(analysis: Analysis, k: int, translate: LabTranslator) -> LabPlot:
    max_k = min(analysis.rank, len(analysis.variances), max(MAX_BAR_COUNT, k))
    residuals = [analysis.compute_residual_variance(j) for j in range(max_k + 1)]
    residual_shares = np.array(residuals) / analysis.total_variance
    points = np.column_stack([np.arange(max_k + 1), 100 * residual_shares])
    marks = [
        sim.Line(*points.T, role="residual"),
        sim.Dots(points, role="residual", size="small"),
        sim.Dots(points[k], role="axis", size="large", label=f"k = {k}"),
    ]
    chart = sim.Chart(
        marks,
        x=(0, max_k),
        y=(0, 108),
        xticks=compute_integer_ticks(0, max_k),
        xlabel=translate("plot.kept"),
        ylabel=translate("plot.lost"),
    )
    description = translate("describe.error", k=k, lost=format_percent(residual_shares[k]))
    return LabPlot(
        chart, description, points, lambda j: f"k = {j}: {format_percent(residual_shares[j])}"
    )
