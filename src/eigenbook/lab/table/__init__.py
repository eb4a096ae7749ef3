"""Import a table from CSV, TSV, xlsx or pasted text. Independent of the rest of the lab."""

from eigenbook.lab.table.diagnostics import TableError
from eigenbook.lab.table.model import Table
from eigenbook.lab.table.reader import ReadOptions, read_table

__all__ = ["ReadOptions", "Table", "TableError", "read_table"]
