"""Compact storage for a column whose cells are not all plain numbers."""

from collections.abc import Sequence

from eigenbook.lab.table.grid import RawCell
from eigenbook.lab.table.number_parser import (
    contains_number,
    detect_decimal_separator,
    is_missing,
    parse_unit,
)
from eigenbook.lab.table.text import format_cells

_SAMPLE_CELL_COUNT = 30


class TableColumn:
    """Call `append_cells` for each block of rows, then `finalize_cells`, before reading."""

    def __init__(self) -> None:
        self.text = ""  # one line per cell, which takes a tenth of the memory of a list
        self._text_blocks: list[str] = []

    def append_cells(self, cells: Sequence[RawCell]) -> None:
        if cells:
            self._text_blocks.append("\n".join(format_cells(cells)))

    def finalize_cells(self) -> None:
        self.text, self._text_blocks = "\n".join(self._text_blocks), []

    def get_cells(self, start: int = 0, stop: int | None = None) -> list[str]:
        return self.text.split("\n", -1 if stop is None else stop)[start:stop]

    def is_numeric(self) -> bool:
        """Return whether at least half of a sample of the cells are numbers, unlike "2,4-D"."""
        if not contains_number(self.text):
            return False
        cells = self.get_cells()
        sample = [cell for cell in cells[:: len(cells) // _SAMPLE_CELL_COUNT + 1] if cell]
        units = [parse_unit(cell.lstrip("<>≤≥ ")) for cell in sample if not is_missing(cell)]
        return 2 * units.count(None) <= len(units)

    def detect_decimal_separator(self) -> str:
        """Return "." or ",", or "" if the cells do not determine the separator."""
        return detect_decimal_separator(self.text)
