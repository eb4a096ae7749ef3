"""Exchange the rows and the columns of a grid."""

from collections.abc import Iterator, Sequence
from itertools import batched

from eigenbook.lab.table.column import TableColumn
from eigenbook.lab.table.diagnostics import LocalizableMessage
from eigenbook.lab.table.grid import CellGrid, NumberedRow, RawCell
from eigenbook.lab.table.header_detection import TableLayout
from eigenbook.lab.table.limits import BLOCK_CELL_COUNT, check_size

_MAX_LISTED_ROW_COUNT = 8


def transpose_grid(grid: CellGrid, rows: Iterator[NumberedRow], layout: TableLayout) -> CellGrid:
    """Transpose the table in `rows`, without its titles and its rows of another width."""
    width = len(layout.column_names)
    row_numbers: list[int] = []
    skipped_row_numbers: list[int] = []

    def select_rows() -> Iterator[Sequence[RawCell]]:
        for number, row in rows:
            filled_count = len(row) - row.count("")
            cells = layout.column_names if number == layout.header_row_number else row
            is_title = number < layout.header_row_number and 2 * filled_count <= width
            is_title |= not layout.header_row_number and number < layout.first_data_row_number
            if is_title or len(cells) < width or any(cells[width:]):
                skipped_row_numbers.append(number)
            else:
                row_numbers.append(number)
                check_size(len(row_numbers) * width, len(row_numbers))
                yield cells[:width]

    transposed_rows: Iterator[Sequence[RawCell]]
    if grid.delimiter:  # separate strings would take eight times the memory
        columns = [TableColumn() for _ in range(width)]
        for block in batched(select_rows(), max(BLOCK_CELL_COUNT // width, 20), strict=False):
            for column, cells in zip(columns, zip(*block, strict=True), strict=True):
                column.append_cells(cells)
        for column in columns:
            column.finalize_cells()
        transposed_rows = (column.get_cells() for column in columns)
    else:
        transposed_rows = map(list, zip(*select_rows(), strict=True))
    notes = [LocalizableMessage("import.note.transposed")]
    if skipped_row_numbers:
        examples = ", ".join(map(str, skipped_row_numbers[:_MAX_LISTED_ROW_COUNT]))
        fields = {"count": len(skipped_row_numbers), "rows": examples}
        notes.append(LocalizableMessage("import.note.not_transposed", fields))
    if grid.merged_ranges:
        notes.append(LocalizableMessage("import.note.merged", {"count": len(grid.merged_ranges)}))
    return grid._replace(
        rows=transposed_rows,
        max_row_count=width,
        line_buffer=None,
        hidden_row_numbers=frozenset(j + 1 for j in grid.hidden_column_indices),
        hidden_column_indices=frozenset(
            j for j, number in enumerate(row_numbers) if number in grid.hidden_row_numbers
        ),
        merged_ranges=(),
        notes=(*grid.notes, *notes),
    )
