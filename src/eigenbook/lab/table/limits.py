"""Limits on the size of a table."""

from eigenbook.lab.table.diagnostics import TableError

MAX_CELL_COUNT = 12_000_000
MAX_COLUMN_COUNT = 200_000
MAX_FILE_BYTES = 400_000_000
BLOCK_CELL_COUNT = 200_000  # cells held as separate Python objects at one time


def check_size(cell_count: int = 0, column_count: int = 0) -> None:
    """Raise TableError if `cell_count` or `column_count` exceeds its limit."""
    if cell_count > MAX_CELL_COUNT:
        raise TableError("many_cells", most=MAX_CELL_COUNT)
    if column_count > MAX_COLUMN_COUNT:
        raise TableError("many_columns", most=MAX_COLUMN_COUNT)
