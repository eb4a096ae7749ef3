"""Dots, group colours and tooltips for plots that have one point per row."""

from collections import Counter
from functools import lru_cache

import numpy as np

from eigenbook import sim
from eigenbook.array_types import Array
from eigenbook.lab.selection import DataSelection
from eigenbook.lab.table.column_classifier import MAX_GROUP_COUNT
from eigenbook.lab.table.model import IndexArray
from eigenbook.lab.table.text import truncate_text
from eigenbook.lab.translator import LabTranslator

_MAX_UNTHINNED_DOT_COUNT = 4000
_MAX_FULL_SIZE_DOT_COUNT = 500
_BIN_COUNT = 120  # along each axis
_LAYER_COUNT = 12


def create_dots(
    points: Array, groups: IndexArray | None = None, *, role: str = "data", faint: bool = False
) -> list[sim.Dots]:
    """Return marks for `points`. A large set is thinned where dots overlap; outliers remain."""
    if len(points) <= _MAX_FULL_SIZE_DOT_COUNT:
        return [sim.Dots(points, groups=groups, role=role, faint=faint)]
    if len(points) > _MAX_UNTHINNED_DOT_COUNT:
        indices = _sample_occupied_bins(points)
        points, groups = points[indices], None if groups is None else groups[indices]
    if groups is None:
        return [sim.Dots(points, role=role, faint=faint, size="small")]
    # A mark is drawn group by group, so in a single mark the last group would hide the others.
    layers = np.array_split(np.random.default_rng(0).permutation(len(points)), _LAYER_COUNT)
    return [sim.Dots(points[layer], groups=groups[layer], size="small") for layer in layers]


def describe_thinning(row_count: int, translate: LabTranslator) -> str:
    """Return the notice that a plot of `row_count` rows is thinned, or "" if it is not."""
    return translate("plot.thinned", n=row_count) if row_count > _MAX_UNTHINNED_DOT_COUNT else ""


def _sample_occupied_bins(points: Array) -> IndexArray:
    """Return the index of one point per bin, chosen at random so that groups keep their shares."""
    minima, maxima = compute_bounds(points)
    extent = (maxima - minima).clip(min=1e-300)
    bins = ((points - minima) * ((_BIN_COUNT - 1) / extent)).astype(np.intp)
    index_by_bin: IndexArray = np.full(_BIN_COUNT**2, -1)
    order = _get_permutation(len(points))
    index_by_bin[(bins[:, 0] * _BIN_COUNT + bins[:, 1])[order]] = order
    return np.compress(index_by_bin >= 0, index_by_bin)


@lru_cache(maxsize=1)
def _get_permutation(length: int) -> IndexArray:
    return np.random.default_rng(0).permutation(length)


def compute_bounds(points: Array) -> tuple[Array, Array]:
    """Return the minima and maxima of `points` (n, 2). Reducing along axis 0 is far slower."""
    x, y = points.T
    return np.array([x.min(), y.min()]), np.array([x.max(), y.max()])


def assign_groups(
    selection: DataSelection, translate: LabTranslator
) -> tuple[IndexArray | None, dict[str, str]]:
    """Return each row's colour index, and the legend. The rarest labels share the last colour."""
    if selection.labels is None:
        return None, {}
    counts = Counter(selection.labels)
    has_others = len(counts) > MAX_GROUP_COUNT
    common_labels = (label for label, _ in counts.most_common(MAX_GROUP_COUNT - has_others))
    labels = sorted(common_labels, key=_get_natural_sort_key)
    index_by_label = {label: index for index, label in enumerate(labels)}
    legend: dict[str, str] = {}
    for index, label in enumerate(labels + [translate("plot.others")] * has_others):
        text = truncate_text(label, 22) or translate("plot.no_label")
        legend[f"{text} ({index + 1})" if text in legend else text] = f"group-{index}"
    index_by_label = dict.fromkeys(counts, len(labels)) | index_by_label
    return np.fromiter(map(index_by_label.__getitem__, selection.labels), np.intp), legend


def _get_natural_sort_key(label: str) -> str:
    return label.zfill(20) if label.isdigit() else label


def format_row_tooltip(selection: DataSelection, translate: LabTranslator, i: int) -> str:
    label = truncate_text(selection.labels[i]) if selection.labels else ""
    return translate.format_message(selection.describe_row(i)) + (label and f" · {label}")
