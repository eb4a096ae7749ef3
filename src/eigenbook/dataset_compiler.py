"""Read a data set's CSV file with the lab's table reader, into the form that `datasets` loads.

The compiled form is one line of JSON with `columns` and `labels`, then the measurements row by
row, separated by spaces. The browser therefore needs no CSV reader, and ignored columns and
incomplete rows are not published.
"""

import json
from contextlib import suppress
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import NoReturn

import numpy as np

from eigenbook.errors import BookError, Diagnostic, Location, format_unknown_name
from eigenbook.filenames import encode_filename, is_ignored_file, is_private_path
from eigenbook.interpolation import interpolate
from eigenbook.lab.table import ReadOptions, Table, TableError, read_table

COLUMNS_FILE = "columns.json"
_COLUMNS_KEYS = ("label", "ignore")
_COLUMNS_EXAMPLE = '{"label": "species", "ignore": ["id"]}'
_INVALID_LAYOUT = "a data set must be a header, then rows of numbers with as many cells"
_TABLE_ERRORS = {  # by `TableError.reason`
    "empty": "this file is empty",
    "header_only": "this file has a header, but no rows of data",
    "open_quote": "a quotation mark in row {row} is never closed",
    "many_bytes": "this file is larger than the limit of {megabytes} MB",
    "many_cells": "this table has more than the limit of {most} cells",
    "many_columns": "this table has more than the limit of {most} columns",
}


def is_dataset_path(path: str) -> bool:
    """Return whether `path`, relative to `content/data/`, can be a data set's file."""
    parts = PurePosixPath(path).parts
    is_excluded = is_private_path(path) or any(map(is_ignored_file, parts))
    return len(parts) > 1 and path.endswith(".csv") and path[0] != "/" and not is_excluded


def compile_dataset(data_directory: Path, path: str) -> bytes:
    """Compile the CSV file `path` in `data_directory`.

    Raise `FileNotFoundError` if it is not a data set, and `BookError` if it is invalid.
    """
    file = data_directory / encode_filename(path)
    if not is_dataset_path(path) or not file.is_file():
        raise FileNotFoundError(path)
    columns_file = data_directory / encode_filename(path.partition("/")[0]) / COLUMNS_FILE
    columns_json = columns_file.read_bytes() if columns_file.is_file() else b"{}"
    return _compile_content(path, file.read_bytes(), columns_json)


@lru_cache(maxsize=64)
def _compile_content(path: str, content: bytes, columns_json: bytes) -> bytes:
    table = _read_table(path, content)
    names = [
        "" if index in table.unnamed_columns else name
        for index, name in enumerate(table.column_names)
    ]
    label_index, excluded_indices = _resolve_roles(path, columns_json, names)
    measured_indices = [
        index
        for index in range(len(names))
        if index not in excluded_indices
        if names[index] or any(table.get_cells(index))  # a trailing separator adds no column
    ]
    for index in measured_indices:
        _validate_column(path, table, index, names[index])
    if not measured_indices:
        _raise_error(path, 1, "the data set has no column of measurements")
    if (cell := table.decimal_convention.ambiguous_cell) and cell[0] in {
        names[index] for index in measured_indices
    }:
        advice = "save the file with commas between cells and points as decimal separators"
        _raise_error(path, 0, f'"{cell[1]}" in the column "{cell[0]}" is ambiguous: {advice}')

    X = table.values[measured_indices].T
    is_complete = ~np.isnan(X).any(axis=1)
    if not is_complete.any():
        sparsest_name = names[measured_indices[np.isnan(X).sum(axis=0).argmax()]]
        _raise_error(path, 0, f'every row has a missing value, most often in "{sparsest_name}"')
    labels = (
        [] if label_index is None else np.array(table.get_cells(label_index))[is_complete].tolist()
    )
    header = {"columns": [names[index] for index in measured_indices], "labels": labels}
    numbers = (repr(value).removesuffix(".0") for value in X[is_complete].ravel().tolist())
    return f"{json.dumps(header)}\n{' '.join(numbers)}".encode()


def _read_table(path: str, content: bytes) -> Table:
    """Read a table that has a header. A row with a different number of cells is an error."""
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        _raise_error(path, line, "this file is not UTF-8: save it as UTF-8")
    try:
        table = _read_with_header(text)
    except TableError as error:
        message = _TABLE_ERRORS.get(error.reason, _INVALID_LAYOUT)
        _raise_error(path, 0, interpolate(message, error.message.fields))
    if not table.header_row_number:
        message = "this row holds numbers: put a row of column names, as text, above it"
        _raise_error(path, int(table.row_numbers[0]), message)
    for row_number, reason in table.skipped_rows.items():
        if reason.key == "row.ragged":
            message = "this row has {cells} cells, but the table has {width} columns"
            _raise_error(path, row_number, interpolate(message, reason.fields))
    return table


def _read_with_header(text: str) -> Table:
    """Take the first row for the header if it names the columns. Otherwise it may be a title."""
    table = read_table(text)
    first_row_number = min(table.skipped_rows, default=table.header_row_number)
    if first_row_number < table.header_row_number:
        with suppress(TableError):
            other = read_table(text, ReadOptions(header_row_number=first_row_number))
            if len(other.column_names) - len(other.unnamed_columns) >= len(table.column_names):
                return other
    return table


def _resolve_roles(path: str, columns_json: bytes, names: list[str]) -> tuple[int | None, set[int]]:
    """Return the index of the label column and the indices of all that are not measured."""
    directory, _, filename = path.partition("/")
    columns_path = f"{directory}/{COLUMNS_FILE}"
    try:
        roles = json.loads(columns_json)
    except ValueError as error:
        _raise_error(columns_path, getattr(error, "lineno", 0), f"not valid JSON: {error}")
    if not isinstance(roles, dict):
        _raise_error(columns_path, 0, f"this file must be an object, such as {_COLUMNS_EXAMPLE}")
    for key in roles.keys() - _COLUMNS_KEYS:
        _raise_error(columns_path, 0, format_unknown_name("key", key, _COLUMNS_KEYS))

    def find_columns(key: str, *, is_required: bool) -> list[int]:
        """Match each name exactly or, failing that, in another letter case."""
        value = roles.get(key, [])
        indices = []
        for name in value if isinstance(value, list) else [value]:
            if not isinstance(name, str):
                _raise_error(columns_path, 0, f'"{key}" must name columns: {_COLUMNS_EXAMPLE}')
            folded = name.strip().casefold()
            matches = [index for index, other in enumerate(names) if other == name]
            matches = matches or [i for i, other in enumerate(names) if other.casefold() == folded]
            if is_required and not matches:
                message = f'"{key}" names the column "{name}", which {path} does not have'
                _raise_error(columns_path, 0, message)
            indices += matches
        return indices

    label_indices = find_columns("label", is_required=True)
    # Only the directory's main file must have every ignored column.
    ignored_indices = find_columns("ignore", is_required=filename == f"{directory}.csv")
    return next(iter(label_indices), None), {*ignored_indices, *label_indices}


def _validate_column(path: str, table: Table, index: int, name: str) -> None:
    columns_path = f"{path.partition('/')[0]}/{COLUMNS_FILE}"
    if not name:
        advice = f'name it, or put "" under "label" or "ignore" in {columns_path}'
        _raise_error(path, table.header_row_number, f"column {index + 1} has no name: {advice}")
    for row_index, cell in table.unparsed_cells[index].items():
        message = (
            f'"{cell}" in the column "{name}" is not a number. '
            f'Name a text column under "label" or "ignore" in {columns_path}'
        )
        _raise_error(path, int(table.row_numbers[row_index]), message)


def _raise_error(path: str, line: int, message: str) -> NoReturn:
    raise BookError([Diagnostic(Location(f"content/data/{path}", line), message)])
