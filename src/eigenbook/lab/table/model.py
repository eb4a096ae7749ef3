"""An imported table: named columns as text and as numbers, and the rows that were skipped."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from eigenbook.array_types import Array
from eigenbook.lab.table.cell_store import format_plain_cells
from eigenbook.lab.table.column import TableColumn
from eigenbook.lab.table.decimal_separator import DecimalConvention
from eigenbook.lab.table.diagnostics import LocalizableMessage
from eigenbook.lab.table.grid import CellGrid
from eigenbook.lab.table.text import normalize_text

type IndexArray = NDArray[np.intp]


@dataclass(eq=False)
class Table:
    """An index is a 0-based position in `values`. A row number is a 1-based row of the file."""

    grid: CellGrid  # the file's metadata; its rows are exhausted
    header_row_number: int  # 0 if there is no header
    column_names: list[str]  # unique
    unnamed_columns: set[int]  # indices of the columns whose names are generated
    text_columns: dict[int, TableColumn]  # by column index; the others hold plain numbers
    values: Array  # shape (columns, rows); NaN where a cell holds no number
    unparsed_cells: list[dict[int, str]]  # per column, by row index: neither numeric nor missing
    units: list[str]  # per column, from its cells or else from a row of units
    row_numbers: IndexArray  # by row index
    skipped_rows: dict[int, LocalizableMessage]  # the reason, by row number
    decimal_convention: DecimalConvention
    notes: list[LocalizableMessage]  # changes made to the cells
    # The results of `recoding`.
    censored_cell_count: int = 0
    censored_example: tuple[int, int, str] | None = None  # column index, row index and text
    rating_codes: dict[str, dict[str, int]] = field(default_factory=dict)  # by column name and word

    def get_cells(self, column_index: int, start: int = 0, stop: int | None = None) -> list[str]:
        """Return the normalised text of a column's cells, from row index `start` to `stop`."""
        if column := self.text_columns.get(column_index):
            cells = column.get_cells(start, stop)
            if (text := "".join(cells)).isascii() and text.isprintable():
                return list(map(str.strip, cells))
        else:
            values, words = self.values[column_index, start:stop], self.unparsed_cells[column_index]
            cells = format_plain_cells(values, words, self.decimal_convention.detected, start)
            for i, value in enumerate(values.tolist()):
                if cells[i].endswith("0") and value % 1 > 0 and "e" not in cells[i]:
                    cells[i] = cells[i][:-1]  # `format_cell` pads 1.234 to 1.2340
        normalized = {cell: normalize_text(cell) for cell in set(cells)}
        return [normalized[cell] for cell in cells]

    def list_unparsed_columns(self) -> list[tuple[int, dict[int, str]]]:
        """Return the index and the `unparsed_cells` of each column that has any."""
        return [(j, cells) for j, cells in enumerate(self.unparsed_cells) if cells]
