"""The hidden rows and columns and the merged cells of a sheet, which its values do not show."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from html import unescape
from zipfile import ZipFile

from eigenbook.lab.table.diagnostics import TableError
from eigenbook.lab.table.grid import CellRange, RawCell

_MAX_COLUMN_NUMBER = 16_384  # of the xlsx format
_MAX_TAG_BYTES = 10_000
_HIDDEN_TAG = re.compile(rb"""<(?:\w+:)?(row|col)(\s[^<>]*?(?<=\s)hidden=["'](?:1|true)[^<>]*)""")
_MERGED_RANGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]{1,3})(\d+):([A-Z]{1,3})(\d+)""")
_ATTRIBUTE = re.compile(rb"""(?<![\w])(\w+)\s*=\s*(["'])(.*?)\2""")


class SheetFormat:
    """Call `scan_chunk` with each consecutive chunk of the sheet's XML."""

    def __init__(self) -> None:
        self.hidden_row_numbers: set[int] = set()
        self.hidden_column_indices: set[int] = set()
        self._merged_ranges: list[CellRange] = []
        self._last_tag = b""  # may continue in the next chunk

    def scan_chunk(self, chunk: bytes) -> None:
        xml, bracket, last_tag = (self._last_tag + chunk).rpartition(b"<")
        self._last_tag = bracket + last_tag[:_MAX_TAG_BYTES]
        has_hidden_tag = any(marker in xml for marker in (b'hidden="1', b'hidden="t', b"hidden='"))
        for tag_name, text in _HIDDEN_TAG.findall(xml) if has_hidden_tag else ():
            attributes = _parse_attributes(text)
            if tag_name == b"row":
                self.hidden_row_numbers.add(int(attributes.get("r", 0)))
            elif len(self.hidden_column_indices) < _MAX_COLUMN_NUMBER:
                first, last = int(attributes["min"]), int(attributes["max"])
                self.hidden_column_indices.update(range(_MAX_COLUMN_NUMBER)[first - 1 : last])
        for left, top, right, bottom in _MERGED_RANGE.findall(xml):
            columns = range(parse_column_letters(left) - 1, parse_column_letters(right))
            self._merged_ranges.append(CellRange(range(int(top), int(bottom) + 1), columns))

    def clip_merged_ranges(self, row_count: int, column_count: int) -> list[CellRange]:
        """Return the parts of the merged ranges that lie within a sheet of this size."""
        ranges = [
            CellRange(
                range(rows.start, min(rows.stop, row_count + 1)),
                range(columns.start, min(columns.stop, column_count)),
            )
            for rows, columns in self._merged_ranges
        ]
        if sum(len(rows) * len(columns) for rows, columns in ranges) > row_count * column_count:
            raise TableError("damaged_workbook")  # the ranges overlap
        return [cells for cells in ranges if len(cells.row_numbers) * len(cells.column_indices) > 1]


def fill_merged_cells(
    rows: Iterator[Sequence[RawCell]], merged_ranges: Sequence[CellRange]
) -> Iterator[Sequence[RawCell]]:
    """Repeat the value of each merged range in its cells, except for a title alone in its row."""
    ranges_by_first_row = defaultdict(list)
    for cell_range in merged_ranges:
        ranges_by_first_row[cell_range.row_numbers.start].append(cell_range)
    active: list[tuple[CellRange, RawCell]] = []
    for row_number, row in enumerate(rows, 1):
        active = [entry for entry in active if row_number in entry[0].row_numbers]
        if (new_ranges := ranges_by_first_row.get(row_number)) and len(row) - row.count("") > 1:
            active += [(cells, row[cells.column_indices.start]) for cells in new_ranges]
        filled_row = list(row) if active else row
        for (_, columns), value in active:
            assert isinstance(filled_row, list)
            filled_row[columns.start : columns.stop] = [value] * len(columns)
        yield filled_row


def find_sheet_part(archive: ZipFile, sheet_name: str) -> str:
    """Return the name of the part of `archive` that holds `sheet_name`, or ""."""

    def list_elements(suffix: str, tag_name: bytes) -> Iterator[dict[str, str]]:
        for name in archive.namelist():
            if name.endswith(suffix):
                tags = re.findall(rb"<(?:\w+:)?%b(\s[^<]*)" % tag_name, archive.read(name))
                yield from map(_parse_attributes, tags)

    sheets = list_elements("/workbook.xml", b"sheet")
    ids = {sheet.get("id") for sheet in sheets if sheet.get("name") == sheet_name}
    for relationship in list_elements("/workbook.xml.rels", b"Relationship"):
        if relationship.get("Id") in ids:
            target = relationship["Target"]
            return target[1:] if target.startswith("/") else f"xl/{target}"
    return ""


@cache
def parse_column_letters(letters: bytes) -> int:
    """Return the 1-based column number for `letters`, e.g. 27 for b"AA"."""
    return parse_column_letters(letters[:-1]) * 26 + letters.upper()[-1] - 64 if letters else 0


def _parse_attributes(text: bytes) -> dict[str, str]:
    """Return the attributes in a tag's `text`, by their names without a namespace prefix."""
    return {name.decode(): unescape(value.decode()) for name, _, value in _ATTRIBUTE.findall(text)}
