"""Detect conditions under which the components are misleading."""

import math

import numpy as np

from eigenbook.lab.analysis import Analysis
from eigenbook.lab.formatting import format_percent
from eigenbook.lab.table.diagnostics import LocalizableMessage
from eigenbook.lab.table.text import truncate_text
from eigenbook.pca import eigen


def detect_matrix_warnings(analysis: Analysis) -> dict[str, LocalizableMessage]:
    """Return the warnings that depend on no control, by lesson key. Scans the whole matrix."""
    warnings = {
        "units": _detect_dominant_column(analysis),
        "outlier": _detect_influential_row(analysis),
    }
    return {lesson: message for lesson, message in warnings.items() if message}


def _detect_dominant_column(analysis: Analysis) -> LocalizableMessage | None:
    sums_of_squares = np.einsum("ij,ij->j", analysis.Z, analysis.Z)
    j = int(sums_of_squares.argmax())
    share = sums_of_squares[j] / sums_of_squares.sum()
    if share < (0.9 if len(sums_of_squares) < 4 else 0.6):
        return None
    name = truncate_text(analysis.selection.column_names[j])
    return LocalizableMessage("warning.units", {"column": name, "share": format_percent(share)})


def detect_tie(analysis: Analysis, components: set[int]) -> LocalizableMessage | None:
    """Return a warning if one of the 0-based `components` nearly ties with its neighbour."""
    # The standard error of an eigenvalue λ is about λ√(2/n).
    tolerance = min(max(math.sqrt(2 / analysis.n), 0.05), 0.2)
    variances = analysis.variances[: analysis.rank]
    for j in np.flatnonzero(-np.diff(variances) <= tolerance * variances[:-1]).tolist():
        if components & {j, j + 1}:
            return LocalizableMessage("warning.ties", {"a": j + 1, "b": j + 2})
    return None


def _detect_influential_row(analysis: Analysis) -> LocalizableMessage | None:
    """Measure how far PC1 rotates when the row with the largest first score is removed."""
    n, variances = analysis.n, analysis.variances[: analysis.component_count]
    i = int(np.abs(analysis.compute_scores([0])).argmax())
    t = analysis.Z[i] @ analysis.get_axes(list(range(len(variances))))
    share = t[0] ** 2 / ((n - 1) * variances[0])
    if share < max(0.1, min(12 / n, 0.6)) or n < 6:
        return None
    # If only the leading components are known, the rest of the row is one further direction.
    remainder = max(float(analysis.Z[i] @ analysis.Z[i] - t @ t), 0)
    t = np.append(t, math.sqrt(remainder))
    other_count = max(analysis.rank - len(variances), 1)
    other_variance = analysis.compute_residual_variance(len(variances)) / other_count
    variances = np.append(variances, max(other_variance, remainder / (n - 1)))
    _, V = eigen(np.diag((n - 1) * variances) - n / (n - 1) * np.outer(t, t))
    angle_degrees = round(math.degrees(math.acos(min(abs(V[0, 0]), 1))))
    if angle_degrees < 20:
        return None
    row = analysis.selection.describe_row(i)
    fields = {"row": row, "angle": angle_degrees, "share": format_percent(share)}
    return LocalizableMessage("warning.outlier", fields)
