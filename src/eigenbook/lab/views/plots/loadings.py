"""The loadings of one component."""

import numpy as np

from eigenbook import sim
from eigenbook.array_types import Array
from eigenbook.lab.analysis import Analysis
from eigenbook.lab.table.text import truncate_text
from eigenbook.lab.translator import LabTranslator
from eigenbook.lab.views.plots.axes import MAX_BAR_COUNT, format_component
from eigenbook.lab.views.plots.column_labels import LabeledBars
from eigenbook.lab.views.plots.plot import LabPlot
from eigenbook.sim.formatting import format_fixed

_MAX_UNLABELED_BAR_COUNT = 80  # more columns are drawn as a line
_CURVE_BIN_COUNT = 800


def plot_loadings(analysis: Analysis, j: int, translate: LabTranslator) -> LabPlot:
    v, names = analysis.get_axes([j])[:, 0], analysis.selection.column_names
    largest_name = truncate_text(names[int(np.abs(v).argmax())])
    description = translate("describe.loadings", j=j + 1, column=largest_name)
    title = format_component(analysis, j)
    if len(v) <= MAX_BAR_COUNT:
        return LabPlot(LabeledBars(names, v, title), description)
    x, y_limit = np.arange(1.0, len(v) + 1), 1.1 * np.abs(v).max() or 1
    use_bars = len(v) <= _MAX_UNLABELED_BAR_COUNT
    chart = sim.Chart(
        [sim.Bars(v, role="axis") if use_bars else sim.Line(*_thin_curve(x, v), role="axis")],
        x=(0, len(v) + 1),
        y=(-y_limit, y_limit),
        xlabel=translate("plot.column"),
        ylabel=title,
    )

    def format_tooltip(index: int) -> str:
        return f"{truncate_text(names[index])}: {format_fixed(v[index], 3)}"

    return LabPlot(chart, description, np.column_stack([x, v]), format_tooltip)


def _thin_curve(x: Array, y: Array) -> tuple[Array, Array]:
    """Reduce a long curve to the minimum and maximum of each bin, so that every peak remains."""
    if len(x) <= 4 * _CURVE_BIN_COUNT:
        return x, y
    starts = np.linspace(0, len(x), _CURVE_BIN_COUNT, endpoint=False).astype(np.intp)
    extremes = np.column_stack([np.minimum.reduceat(y, starts), np.maximum.reduceat(y, starts)])
    return x[starts].repeat(2), extremes.ravel()
