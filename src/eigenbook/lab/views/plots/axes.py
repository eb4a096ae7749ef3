"""Axis scales, ticks and titles that several plots share."""

import math

from eigenbook.lab.analysis import Analysis
from eigenbook.lab.formatting import format_percent
from eigenbook.sim.formatting import format_power_of_ten

SCATTER_ASPECT_RATIO = 0.8  # height / width
MAX_BAR_COUNT = 20


def choose_axis_unit(max_value: float) -> tuple[float, str]:
    """Return a power of ten that keeps tick labels short, and its suffix for the axis title."""
    exponent = math.floor(math.log10(max_value))
    if -2 < exponent < 4:
        return 1.0, ""
    return 10.0**exponent, f" ×{format_power_of_ten(exponent)}"


def compute_integer_ticks(first: int, last: int) -> list[float]:
    step = next(step for step in (1, 2, 5, 10, 20, 50, 100, last) if last <= 13 * step)
    return [tick for tick in range(first, last + 1) if tick % step == 0]


def format_component(analysis: Analysis, j: int) -> str:
    """Return the title of the 0-based component `j`, e.g. "PC1 (36.2%)"."""
    share = analysis.shares[j] if j < len(analysis.shares) else 0.0
    return f"PC{j + 1} ({format_percent(share)})"
