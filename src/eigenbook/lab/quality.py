"""Collect the cos², contributions and supplementary results that the views and exports share."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from eigenbook.array_types import Array
from eigenbook.interpretation import compute_group_means
from eigenbook.lab.analysis import Analysis


class Quality(NamedTuple):
    """Each array has one row per row or column of the table, and one column per component."""

    coordinates: Array  # scores of rows; correlations of columns
    cos2: Array
    contributions: Array  # NaN for a supplementary column


class CategoryMean(NamedTuple):
    column_name: str
    category: str
    row_count: int
    scores: Array  # one per component


def compute_row_quality(analysis: Analysis, components: list[int]) -> Quality:
    return Quality(
        analysis.compute_scores(components),
        analysis.compute_row_cos2(components),
        analysis.compute_row_contributions(components),
    )


def compute_column_quality(analysis: Analysis, components: list[int]) -> Quality:
    """Return the measurement columns, followed by the numeric supplementary columns."""
    supplementary = compute_supplementary_correlations(analysis, components)
    return Quality(
        np.vstack([analysis.compute_correlations(components), supplementary]),
        np.vstack([analysis.compute_variable_cos2(components), supplementary**2]),
        np.vstack([analysis.compute_variable_contributions(components), supplementary * np.nan]),
    )


def compute_supplementary_correlations(analysis: Analysis, components: list[int]) -> Array:
    selection = analysis.selection
    if not selection.supplementary_names:
        return np.empty((0, len(components)))
    return analysis.compute_supplementary_correlations(selection.supplementary_X, components)


def compute_category_means(analysis: Analysis, components: list[int]) -> list[CategoryMean]:
    """Return the mean scores of each category of the supplementary text columns, largest first."""
    means = []
    for name, cells in analysis.selection.supplementary_groups.items():
        mean_by_category = compute_group_means(analysis.compute_scores(components), cells)
        means += [
            CategoryMean(name, category, count, mean_by_category[category])
            for category, count in Counter(cells).items()
            if category
        ]
    return sorted(means, key=lambda mean: -mean.row_count)
