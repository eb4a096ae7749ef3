"""The columns that contribute most to one row's T² or Q."""

import numpy as np

from eigenbook.array_types import Array
from eigenbook.lab.selection import DataSelection
from eigenbook.lab.table.text import truncate_text
from eigenbook.lab.translator import LabTranslator
from eigenbook.lab.views.plots.column_labels import LabeledBars
from eigenbook.lab.views.plots.plot import LabPlot

_MAX_BAR_COUNT = 10


def plot_contributions(
    selection: DataSelection, contributions: Array, statistic: str, translate: LabTranslator
) -> LabPlot:
    """Plot the largest of `contributions` (d,) as percentages. `statistic` is "t2" or "q"."""
    percentages = 100 * contributions / contributions.sum()
    columns = np.argsort(-percentages, kind="stable")[:_MAX_BAR_COUNT]
    names = [selection.column_names[j] for j in columns.tolist()]
    title = translate(f"plot.{statistic}_share")
    bars = LabeledBars(names, percentages[columns], title, digit_count=1, is_signed=False)
    columns_text = ", ".join(map(truncate_text, names))
    return LabPlot(bars, translate("describe.contributions", columns=columns_text))
