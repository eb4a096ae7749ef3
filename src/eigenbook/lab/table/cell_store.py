"""Convert blocks of rows to numbers, at a cost per cell that is independent of the table's shape.

A plain column holds only floats, missing cells and a few words, and its text is not stored. Any
other column is stored as text, which `number_parser.parse_column` parses once it is complete.
"""

import math
import re
from collections import defaultdict
from collections.abc import Mapping
from itertools import pairwise
from typing import cast

import numpy as np

from eigenbook.array_types import Array
from eigenbook.lab.table.column import TableColumn
from eigenbook.lab.table.grid import RawCell
from eigenbook.lab.table.limits import MAX_CELL_COUNT, check_size
from eigenbook.lab.table.number_parser import (
    contains_number,
    is_missing,
    parse_floats,
    swap_separators,
)
from eigenbook.lab.table.text import format_cell

_MAX_CODE_COLUMN_COUNT = 1000  # leading columns that are examined for codes
_MAX_WORD_COUNT = 4  # in a plain column, per block: units, a description, a footnote
# Numbers whose text matters: 007, a year and month such as 2024.10, and a long identifier.
_CODE_CELL = re.compile(r"0\d+|(?:19|20)\d\d\.(?:0[1-9]|1[0-2]?)|\d{16,}")
_MISSING_CELLS_BY_MARK = {"+nAn": "", "-nAn": "NA"}
_AMBIGUOUS_COMMA_CELL = re.compile(r" ?-?[1-9]\d{0,2},\d{3}")


class CellStore:
    def __init__(self, width: int, max_row_count: int, delimiter: str, separator: str) -> None:
        """`separator` is the decimal separator of plain cells; with "", they are integers."""
        self.row_count = 0
        self.text_columns: dict[int, TableColumn] = {}
        self.words: defaultdict[int, dict[int, str]] = defaultdict(dict)  # by column and row index
        self._width, self._delimiter, self._separator = width, delimiter, separator
        self._missing_cells: set[RawCell] = set()  # the spellings that plain columns have used
        self._values = np.empty((width, min(max_row_count, MAX_CELL_COUNT // width)))

    @property
    def values(self) -> Array:
        """Shape (columns, rows). The values of `text_columns` are undefined."""
        return self._values[:, : self.row_count]

    def try_append_lines(self, lines: list[str]) -> bool:
        """Append `lines` with np.loadtxt. Return False unless each is a whole, regular row."""
        text = "\n".join(lines)
        has_irregular_quotes = '"' in text and (
            lines[-1].count('"') % 2 or (self._delimiter != " " and ' "' in text)
        )
        if (
            has_irregular_quotes
            or len(self.text_columns) == self._width
            or not lines[0].strip()
            or self._separator == self._delimiter
            or (not self._separator and "." in text)
        ):
            return False
        # np.loadtxt rejects a missing cell, so each is replaced with a spelling of NaN.
        can_mark = self._missing_cells and self._delimiter != " " and '"' not in text
        if can_mark:
            if self._delimiter * (self._width - 1) in lines:
                return False
            text = self._mark_missing_cells(text)
        uses_commas = self._separator == ","
        if uses_commas or can_mark:
            lines = (swap_separators(text) if uses_commas else text).split("\n")
        # Each text column is one field, and so is each run of plain columns.
        bounds = sorted({0, self._width, *(j + k for j in self.text_columns for k in (0, 1))})
        fields = [
            (str(start), "O", ())
            if start in self.text_columns
            else (str(start), "f8", (stop - start,))
            for start, stop in pairwise(bounds)
        ]
        try:
            records = np.loadtxt(
                lines,
                dtype=fields,
                delimiter=None if self._delimiter == " " else self._delimiter,
                comments=None,
                quotechar='"',
                ndmin=1,
            )
        except ValueError:
            return False
        runs = [(start, stop) for start, stop in pairwise(bounds) if start not in self.text_columns]
        if len(records) != len(lines) or any(np.isinf(records[str(j)]).any() for j, _ in runs):
            return False
        block = self._allocate_rows(len(lines))
        for start, stop in runs:
            block[start:stop] = records[str(start)].T
        for j, column in self.text_columns.items():
            cells = records[str(j)].tolist()
            if can_mark:
                cells = [_MISSING_CELLS_BY_MARK.get(cell, cell) for cell in cells]
            if uses_commas:
                cells = swap_separators("\n".join(cells)).split("\n")
            column.append_cells(cells)
        return True

    def _mark_missing_cells(self, text: str) -> str:
        delimiter = self._delimiter
        text = delimiter + text.replace("\n", f"{delimiter}\n{delimiter}") + delimiter
        for mark, cell in _MISSING_CELLS_BY_MARK.items():
            if cell in self._missing_cells:
                for _ in range(2):  # adjacent cells share a delimiter
                    text = text.replace(delimiter + cell + delimiter, delimiter + mark + delimiter)
        return text[1:-1].replace(f"{delimiter}\n{delimiter}", "\n")

    def append_cells(self, cells: list[RawCell]) -> None:
        """Append whole rows, given as one flat list."""
        width, first_row = self._width, self.row_count
        if not first_row:
            self._find_code_columns(cells)
        values = self._parse_cells(cells)
        words: defaultdict[int, dict[int, str]] = defaultdict(dict)
        for index in np.flatnonzero(~np.isfinite(values)).tolist():
            values[index] = math.nan
            if cells[index] in ("", "NA"):
                self._missing_cells.add(cells[index])
            elif not is_missing(cell := format_cell(cells[index])):
                words[index % width][first_row + index // width] = cell.strip()
        for j, column_words in words.items():
            if len(column_words) > _MAX_WORD_COUNT or contains_number(
                "\n".join(column_words.values())
            ):
                self._convert_to_text(j)
            else:
                self.words[j] |= column_words
        for j, column in self.text_columns.items():
            column.append_cells(cells[j::width])
        self._allocate_rows(len(cells) // width)[:] = values.reshape(-1, width).T

    def _allocate_rows(self, count: int) -> Array:
        self.row_count += count
        check_size(self.row_count * self._width)
        return self._values[:, self.row_count - count : self.row_count]

    def _find_code_columns(self, cells: list[RawCell]) -> None:
        """Store as text each column whose first or last cell in `cells` must keep its spelling."""
        for row in (cells[: self._width], cells[-self._width :]):
            for j, cell in enumerate(row[:_MAX_CODE_COLUMN_COUNT]):
                if type(cell) is str and _CODE_CELL.fullmatch(cell):
                    self._convert_to_text(j)
        if self._separator == ",":  # a column such as 1,234 and 2,500 needs a warning
            for j in range(min(self._width, 50)):
                if all(
                    _AMBIGUOUS_COMMA_CELL.fullmatch(str(cell)) for cell in cells[j :: self._width]
                ):
                    self._convert_to_text(j)

    def _parse_cells(self, cells: list[RawCell]) -> Array:
        """Return each plain cell's float, NaN if it has none, and 0 in the text columns."""
        cells = cells.copy()
        placeholders = ["0" if self._delimiter else 0.0] * (len(cells) // self._width)
        for j in self.text_columns:
            cells[j :: self._width] = placeholders
        if not self._delimiter:
            if set(map(type, cells)) != {float}:
                cells = [cell if type(cell) is float else math.nan for cell in cells]
            return np.fromiter(cast(list[float], cells), np.float64, len(cells))
        strings = cast(list[str], cells)
        text = "\n".join(strings)
        if self._separator != "." or "_" in text:  # float() would accept a code such as 2024_01
            text = text.replace("_", "~")
            if self._separator != ".":
                text = text.replace(".", "~")
            strings = (text.replace(",", ".") if self._separator == "," else text).split("\n")
        return parse_floats(strings)

    def _convert_to_text(self, j: int) -> None:
        if j not in self.text_columns:
            column = self.text_columns[j] = TableColumn()
            words = self.words.pop(j, {})
            column.append_cells(format_plain_cells(self.values[j], words, self._separator))


def format_plain_cells(
    values: Array, words: Mapping[int, str], separator: str, first_row: int = 0
) -> list[str]:
    """Return cells that parse as `values`. `words` is by row index, which starts at `first_row`."""
    return [
        words.get(i, "") if math.isnan(value) else format_cell(value).replace(".", separator or ".")
        for i, value in enumerate(values.tolist(), first_row)
    ]
