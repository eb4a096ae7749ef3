"""Export the results as CSV files, in the dialect of the table that they came from."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np

from eigenbook.array_types import Array
from eigenbook.csv_writer import format_csv
from eigenbook.lab.analysis import Analysis
from eigenbook.lab.quality import (
    compute_category_means,
    compute_column_quality,
    compute_row_quality,
)
from eigenbook.lab.selection import DataSelection
from eigenbook.lab.source_file import CheckedRows
from eigenbook.lab.table import Table
from eigenbook.lab.translator import LabTranslator

DATA_FILENAME = "pca-data.csv"


def export_scores(analysis: Analysis, k: int, components: list[int]) -> str:
    """Return each row's scores on `components`, and its T² and Q for `k` components."""
    distances = analysis.compute_training_distances(k)
    values = np.column_stack([analysis.compute_scores(components), distances.t2, distances.q])
    header = [*_list_component_names(components), "T2", "Q"]
    return _format_row_table(analysis.selection, header, _list_cells(values))


def export_checked_rows(
    analysis: Analysis, checked: CheckedRows, k: int, components: list[int]
) -> str:
    """Return each row's scores, T² and Q, their limits, and the largest contributor to each."""
    t2, q, t2_limit, q_limit = checked.distances
    values = np.column_stack([checked.rows.compute_scores(components), t2, q])
    is_alarm = (checked.distances.limit_ratios > 1).tolist()
    rows = (
        [*cells, float(t2_limit), float(q_limit) or "", int(alarm), *contributors]
        for cells, alarm, contributors in zip(
            _list_cells(values), is_alarm, _list_contributors(analysis, checked, k), strict=True
        )
    )
    header = [*_list_component_names(components), "T2", "Q", "T2_limit_99", "Q_limit_99"]
    header += ["alarm", "T2_largest_contributor", "Q_largest_contributor"]
    return _format_row_table(checked.selection, header, rows)


def export_loadings(analysis: Analysis, components: list[int]) -> str:
    selection, V = analysis.selection, analysis.get_axes(components)
    header = ["column", *_list_component_names(components)]
    rows = ([name, *row] for name, row in zip(selection.column_names, V.tolist(), strict=True))
    return _format_excel_csv(selection.table, header, rows)


def export_row_quality(analysis: Analysis, components: list[int]) -> str:
    header = _list_quality_names("score", components)
    values = np.hstack(compute_row_quality(analysis, components))
    return _format_row_table(analysis.selection, header, _list_cells(values))


def export_column_quality(analysis: Analysis, components: list[int]) -> str:
    """Return the correlations, cos² and contributions of every column, supplementary ones last."""
    selection = analysis.selection
    quality = compute_column_quality(analysis, components)
    names = [(name, "measure") for name in selection.column_names]
    names += [(name, "supplementary") for name in selection.supplementary_names]
    rows = zip(names, _list_cells(np.hstack(quality)), strict=True)
    header = ["column", "role", *_list_quality_names("correlation", components)]
    return _format_excel_csv(selection.table, header, ([*name, *cells] for name, cells in rows))


def export_category_means(analysis: Analysis, components: list[int]) -> str:
    rows = (
        [mean.column_name, mean.category, mean.row_count, *mean.scores.tolist()]
        for mean in compute_category_means(analysis, components)
    )
    header = ["column", "category", "n", *_list_component_names(components)]
    return _format_excel_csv(analysis.selection.table, header, rows)


def list_exclusions(selection: DataSelection, translate: LabTranslator) -> list[list[str]]:
    """Return the row number, column name and reason of each row and column not in `selection.X`."""
    names = selection.table.column_names
    used_columns = set(selection.column_indices)
    rows = [
        ["", names[j], translate(f"column.{reason}" if reason else "export.not_in_model")]
        for j, (_, reason) in enumerate(selection.classifications)
        if j not in used_columns
    ]
    return rows + [
        [str(row_number), "", translate.format_message(reason)]
        for row_number, reason in selection.list_excluded_rows()
    ]


def export_exclusions(selection: DataSelection, translate: LabTranslator) -> str:
    rows = list_exclusions(selection, translate)
    return _format_excel_csv(selection.table, ["row", "column", "reason"], rows)


def compute_filled_matrix(analysis: Analysis) -> Array:
    """Return the selected matrix in the file's units, with its missing cells filled."""
    X = analysis.selection.X
    if not analysis.filled_cell_count:
        return X
    filled = analysis.compute_prepared_matrix()
    if analysis.log_offsets is not None:
        filled = 10**filled - analysis.log_offsets
    return np.where(np.isnan(X), filled, X)


def export_data(analysis: Analysis) -> str:
    """Return the filled matrix in the format that the exported scripts read."""
    selection, rows = analysis.selection, _list_cells(compute_filled_matrix(analysis))
    return _format_excel_csv(selection.table, selection.column_names, rows)


def _list_cells(values: Array) -> Iterator[list[object]]:
    """Yield each row of `values` as a list, in which NaN is an empty cell."""
    for row, has_nan in zip(values, np.isnan(values).any(axis=1).tolist(), strict=True):
        yield ["" if np.isnan(cell) else cell for cell in row.tolist()] if has_nan else row.tolist()


def _list_contributors(analysis: Analysis, checked: CheckedRows, k: int) -> Iterator[list[str]]:
    """Yield the columns that contribute most to each row's T² and Q, or "" if none does."""
    Z, names = checked.rows.Z, [*checked.selection.column_names, ""]
    for block in np.array_split(Z, min(Z.size // 100_000 + 1, len(Z))):
        t2_columns, q_columns = (
            np.where(values.any(axis=1), values.argmax(axis=1), -1).tolist()
            for values in analysis.compute_contributions(block, k)
        )
        yield from ([names[a], names[b]] for a, b in zip(t2_columns, q_columns, strict=True))


def _format_row_table(
    selection: DataSelection, header: list[str], rows: Iterable[list[object]]
) -> str:
    """Format `rows`, each preceded by its row number, and by its name and label if it has them."""
    table = selection.table
    text_columns = {"row": selection.row_numbers.tolist()}
    for j, cells in (
        (selection.find_column("names"), selection.row_names),
        (selection.find_column("label"), selection.labels),
    ):
        if cells and j is not None:
            name = table.column_names[j]
            text_columns[f"{name} (2)" if name in (*text_columns, *header) else name] = cells
    lines = ([*texts, *row] for *texts, row in zip(*text_columns.values(), rows, strict=True))
    return _format_excel_csv(table, [*text_columns, *header], lines)


def _list_quality_names(coordinate_name: str, components: list[int]) -> list[str]:
    measures = (coordinate_name, "cos2", "contribution")
    return [
        f"{measure}_{name}" for measure in measures for name in _list_component_names(components)
    ]


def _list_component_names(components: list[int]) -> list[str]:
    return [f"PC{j + 1}" for j in components]


def get_dialect(table: Table) -> tuple[str, str]:
    """Return the delimiter and decimal separator. Excel expects the ones that it writes."""
    if table.decimal_convention.uses_commas:
        return ";", ","
    return ";" if table.grid.delimiter == ";" else ",", "."


class _DecimalComma(float):
    """A float that prints with a decimal comma. As a str, "-1,5" would be escaped as a formula."""

    def __repr__(self) -> str:
        return super().__repr__().replace(".", ",")


def _format_excel_csv(table: Table, header: list[str], rows: Iterable[Sequence[object]]) -> str:
    """Format CSV in the dialect of `table`, with the byte-order mark that Excel needs for UTF-8."""
    delimiter, decimal_separator = get_dialect(table)
    if decimal_separator == ",":
        rows = (
            [_DecimalComma(cell) if isinstance(cell, float) else cell for cell in row]
            for row in rows
        )
    return "\ufeff" + format_csv(chain([header], rows), delimiter=delimiter)
