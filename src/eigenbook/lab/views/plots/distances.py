"""Q against T², with their limits."""

from functools import partial

import numpy as np

from eigenbook import sim
from eigenbook.lab.source_file import CheckedRows
from eigenbook.lab.translator import LabTranslator
from eigenbook.lab.views.plots.axes import SCATTER_ASPECT_RATIO, choose_axis_unit
from eigenbook.lab.views.plots.plot import LabPlot
from eigenbook.lab.views.plots.scatter import create_dots, format_row_tooltip
from eigenbook.lab.views.row_buttons import render_exclusion_button, render_selection_button


def plot_distances(checked: CheckedRows, translate: LabTranslator) -> LabPlot:
    selection, distances = checked.selection, checked.distances
    t2, q, t2_limit, q_limit = distances
    x_max = max(t2.max(), min(t2_limit, 100 * len(t2)))
    y_max = max(q.max(), q_limit) or 1.0
    (x_unit, x_suffix), (y_unit, y_suffix) = choose_axis_unit(x_max), choose_axis_unit(y_max)
    points, is_alarm = np.column_stack([t2 / x_unit, q / y_unit]), distances.limit_ratios > 1
    marks = [
        *create_dots(points[~is_alarm]),
        *create_dots(points[is_alarm], role="residual"),
        sim.Rule(x=t2_limit / x_unit, dashed=True),
        sim.Rule(y=q_limit / y_unit, dashed=True, label="99%", hidden=not q_limit),
    ]
    chart = sim.Chart(
        marks,
        x=(0, 1.08 * x_max / x_unit),
        y=(0, 1.12 * y_max / y_unit),
        xlabel="T²" + x_suffix,
        ylabel="Q" + y_suffix,
        aspect=SCATTER_ASPECT_RATIO,
    )
    description = translate("describe.distances", past=int(is_alarm.sum()), n=len(points))
    format_tooltip = partial(format_row_tooltip, selection, translate)

    def render_actions(i: int) -> str:
        contributions_button = render_selection_button(
            selection, i, translate("rows.contributions")
        )
        return contributions_button + render_exclusion_button(
            selection, i, checked.file_role, translate
        )

    return LabPlot(chart, description, points, format_tooltip, render_actions)
