"""Detect the header row, if there is one, and the first data row below any titles."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, takewhile
from statistics import median_high
from typing import NamedTuple

from eigenbook.lab.table.diagnostics import TableError
from eigenbook.lab.table.grid import NumberedRow, RawCell
from eigenbook.lab.table.number_parser import is_missing, parse_quantity, parse_unit
from eigenbook.lab.table.rating_scales import is_scale_word
from eigenbook.lab.table.text import COMMENT_PREFIX, format_cell, format_cells, truncate_text

_SAMPLE_COLUMN_COUNT = 40  # sufficient to classify a row
_CORNER_CELL = re.compile(r"(?i)|(sample|name|id|label|class|group)s?|이름|시료|구분")
_UNIT_CELL = re.compile(r"[(\[].*[)\]]|\S{1,3}|\S+/\S+|units?|단위", re.IGNORECASE)
_UNIT_SYMBOL = re.compile(
    r"[(\[].*[)\]]|[°℃℉%‰㎀-㏟].{0,4}|[^\s/]{1,4}/[^\s/]{1,4}|(?i:units?|deg ?[cf]?)|단위"
    r"|[kcmµμun]?(?:m[23²³]?|g|l|L|s|mol)|[kMGmµμ](?:W|V|A|N|J|Wh)|[kMGh]?(?:Pa|Hz)"
    r"|m?bar|psi|rpm|Nm|pp[mb]|dB|mmHg|bpm|kcal|min|sec|hr?|yrs?|years|days|lbs?|ft|in|원|명|개|점|세"
)


class TableLayout(NamedTuple):
    header_row_number: int  # 0 if there is no header
    first_data_row_number: int
    column_names: list[str]  # one per column; empty where the file has no name
    header_units: Sequence[str] = ()  # per column, from a row of units below the header


def detect_layout(
    head: list[NumberedRow], header_row_number: int | None, delimiter: str
) -> TableLayout:
    """Detect the layout from `head`, the first non-empty rows.

    `header_row_number` overrides the detection unless it is None. Without a `delimiter`, a short
    row is equivalent to one that ends in empty cells.
    """
    comment_count = len(list(takewhile(is_comment, (row for _, row in head)))) if delimiter else 0
    if comment_count == len(head):
        comment_count = 0
    comment_names = _parse_comment_header(head, comment_count, header_row_number)
    if header_row_number is None:
        detector = _HeaderDetector(head[comment_count:])
        header_row_number, first_data_row_number = detector.detect_row_numbers()
        if comment_names and not header_row_number:
            header_row_number = head[comment_count - 1][0]
        else:
            comment_names = []
    else:
        first_data_row_number = max(header_row_number + 1, head[comment_count][0])
    names = comment_names or format_cells(dict(head).get(header_row_number, ()))
    body = [cells for row_number, cells in head if row_number >= first_data_row_number]
    if header_row_number and not names:
        raise TableError("no_such_header", row=header_row_number)
    if not body:
        raise TableError("header_only")
    if not delimiter:
        width = max(map(len, [names, *body]))
    else:
        modal_width = Counter(map(len, body)).most_common(1)[0][0]
        if names and modal_width == len(names) + 1 and _has_row_names(body, modal_width, delimiter):
            names = ["", *names]  # R omits the header cell above the row names
        width = len(names) or modal_width
        while width > modal_width and not names[width - 1].strip():
            width -= 1
    names, units = _combine_header_rows((names + [""] * width)[:width], head, header_row_number)
    return TableLayout(header_row_number, first_data_row_number, names, units)


def is_units_row(cells: Sequence[str]) -> bool:
    """Return whether most of the non-empty `cells` are unit symbols, such as °C and m/s."""
    filled_cells = [cell for cell in map(str.strip, cells[:_SAMPLE_COLUMN_COUNT]) if cell]
    return 2 * sum(bool(_UNIT_SYMBOL.fullmatch(cell)) for cell in filled_cells) > len(filled_cells)


def is_comment(row: Sequence[RawCell]) -> bool:
    return bool(COMMENT_PREFIX.match(format_cell(row[0]) + " "))


def _parse_comment_header(
    head: list[NumberedRow], comment_count: int, header_row_number: int | None
) -> list[str]:
    """Return the names in the last comment, or in row `header_row_number`, if they fit the data."""
    comments = dict(head[:comment_count])
    row_number = max(comments, default=0) if header_row_number is None else header_row_number
    if row_number not in comments:
        return []
    cells = list(map(format_cell, comments[row_number]))
    names = [COMMENT_PREFIX.sub("", cells[0] + " ", count=1).strip(), *cells[1:]]
    width = Counter(len(row) for _, row in head[comment_count:]).most_common(1)[0][0]
    words = " ".join(names).replace(",", " ").split()
    for candidate in (names if names[0] else cells, names[1:] if not names[0] else [], words):
        if len(candidate) == width and all(parse_unit(name) is None for name in candidate[:50]):
            return candidate
    return []


def _combine_header_rows(
    names: list[str], head: list[NumberedRow], header_row_number: int
) -> tuple[list[str], list[str]]:
    """Return `names`, made distinct with the adjacent header rows, and the units below them."""
    rows = dict(head) if header_row_number else {}

    def get_text_row(row_number: int) -> list[str]:
        row = rows.get(row_number, ())
        sample = (format_cell(cell) for cell in row[:_SAMPLE_COLUMN_COUNT])
        if len(row) != len(names) or any(parse_unit(cell) == "" for cell in sample):
            return []
        return [format_cell(cell).strip() for cell in row]

    groups, units = get_text_row(header_row_number - 1), get_text_row(header_row_number + 1)
    if not is_units_row(units):
        units = []
    names = [name.strip() for name in names]
    for j, unit in enumerate(units[1:], 1):  # a merged cell is saved as its value and empty cells
        names[j] = names[j] or (unit and names[j - 1])
    if sum(map(bool, groups)) > 1:
        names = [name or group for name, group in zip(names, groups, strict=True)]
        for j in range(1, len(groups)):
            groups[j] = groups[j] or groups[j - 1]
        counts = Counter(names)
        names = [
            f"{group} {name}".strip() if counts[name] > 1 and name not in ("", group) else name
            for name, group in zip(names, groups, strict=True)
        ]
    units = [unit.strip("()[]") for unit in units]
    if units:
        counts = Counter(names)
        names = [
            f"{name} ({unit})" if counts[name] > 1 and name and unit else name
            for name, unit in zip(names, units, strict=True)
        ]
    return names, units


def _has_row_names(body: list[Sequence[RawCell]], width: int, delimiter: str) -> bool:
    rows = [row for row in body if len(row) == width]
    names = [format_cell(row[0]) for row in rows]
    is_counter = names == [str(i + 1) for i in range(len(names))]
    # Between commas, the extra cell may instead be the fraction of a number with a decimal comma.
    is_unambiguous = (
        delimiter != ","
        or all(parse_unit(name) is None for name in names)
        or any("." in format_cell(cell) for cell in rows[0][1:])
    )
    has_last_cell = any(format_cell(row[-1]).strip() for row in rows)
    return has_last_cell and (is_counter or (is_unambiguous and len(set(names)) == len(names)))


def _get_cell_unit(cell: str) -> str | None:
    """Like `parse_unit`, but a detection limit and a rating in words count as numbers."""
    unit = parse_unit(cell.lstrip("<>≤≥= "))
    return "" if unit is None and (is_scale_word(cell) or cell.startswith("<L")) else unit


class _HeaderDetector:
    """Compares each leading row with the columns in which most rows hold numbers.

    Throughout, `i` is an index into `head`, and `j` an index into the sampled columns.
    """

    def __init__(self, head: list[NumberedRow]) -> None:
        self.row_numbers = [row_number for row_number, _ in head]
        columns = list(range(min(max(len(cells) for _, cells in head), _SAMPLE_COLUMN_COUNT)))
        final_width = max(len(cells) for _, cells in head[-3:])
        columns += range(max(final_width - 5, _SAMPLE_COLUMN_COUNT), final_width)
        self.rows = [
            [format_cell(row[column]).strip() if column < len(row) else "" for column in columns]
            for _, row in head
        ]
        self.filled_counts = [sum(map(bool, row)) for row in self.rows]
        self.cell_units = [  # None for a text cell
            {j: _get_cell_unit(cell) for j, cell in enumerate(row) if not is_missing(cell)}
            for row in self.rows
        ]
        numeric_rows = [i for i, units in enumerate(self.cell_units) if {*units.values()} - {None}]
        if not numeric_rows:
            if len(head) > 2 and self.filled_counts[-1] > 1:
                cell = next(filter(None, reversed(self.rows[-1])))
                raise TableError("import.refusal.words", cell=truncate_text(cell))
            raise TableError("header_only" if len(head) == 1 else "no_numbers")
        later_rows = numeric_rows[len(numeric_rows) // 2 :]
        self.median_count = median_high(self.filled_counts[i] for i in later_rows)
        self.data_rows = [i for i in numeric_rows if self.filled_counts[i] >= self.median_count]
        self.column_units = {}  # of the numeric columns only
        data_units = [self.cell_units[i] for i in reversed(self.data_rows)]
        for j in range(len(columns)):
            unit_counts = Counter(units[j] for units in data_units if j in units)
            if unit_counts and (unit := unit_counts.most_common(1)[0][0]) is not None:
                self.column_units[j] = unit

    def detect_row_numbers(self) -> tuple[int, int]:
        """Return the row numbers of the header (0 for none) and of the first data row."""
        valid_rows = (i for i in self.data_rows if not self._count_cells(i, matching=False))
        first_valid = next(valid_rows, self.data_rows[-1])
        wide_rows = [
            i for i in range(first_valid + 1) if 2 * self.filled_counts[i] > self.median_count
        ]
        first_wide = wide_rows[0]
        text_rows = [
            i for i in wide_rows if i < first_valid and self._count_cells(i, matching=False)
        ]
        if text_rows:
            header_index = max(text_rows, key=self._score_header)
        elif self._is_numeric_header(first_wide):
            header_index = first_wide
        elif first_wide and self._is_narrow_header(first_wide - 1):
            header_index = first_wide - 1
        else:
            numeric_rows = (
                i
                for i in range(first_wide)
                if self._count_cells(i, matching=True) == self.filled_counts[i]
            )
            return 0, self.row_numbers[next(numeric_rows, first_wide)]
        return self.row_numbers[header_index], self.row_numbers[header_index] + 1

    def _count_cells(self, i: int, *, matching: bool) -> int:
        """Count the cells of row `i` that are (or are not) a number in their column's unit."""
        units = self.cell_units[i]
        return sum(
            (units[j] == unit) == matching for j, unit in self.column_units.items() if j in units
        )

    def _score_header(self, i: int) -> tuple[int, ...]:
        """Prefer a row of distinct text cells, below titles and group names and above units."""
        cells = [cell for cell in self.rows[i] if cell]
        is_text = self._count_cells(i, matching=False) > self._count_cells(i, matching=True)
        is_units = 2 * sum(bool(_UNIT_CELL.fullmatch(cell)) for cell in cells) > len(cells)
        precedes_gap = i + 1 < len(self.rows) and self.row_numbers[i + 1] > self.row_numbers[i] + 1
        is_title = precedes_gap or cells[0].startswith("# ")
        is_name_row = not (is_units_row(cells) or self._is_description_row(i))
        position = -i if is_units and not is_title else i
        return is_text, not is_title, is_name_row, len(set(cells)), position

    def _is_description_row(self, i: int) -> bool:
        """Detect the questions or the JSON that a survey export has below its short names."""
        if not i or not 3 < self.filled_counts[i] <= len(set(self.rows[i - 1]) - {""}):
            return False
        text, previous_text = "".join(self.rows[i]), "".join(self.rows[i - 1])
        is_prose = text.count(" ") > 2 * previous_text.count(" ") + self.filled_counts[i]
        return text.startswith("{") or (is_prose and len(text) > 1.5 * len(previous_text))

    def _is_narrow_header(self, i: int) -> bool:
        """Detect a header above rows twice as wide, as when decimal commas split each number."""
        return self.filled_counts[i] > 1 and set(self.cell_units[i].values()) == {None}

    def _is_numeric_header(self, i: int) -> bool:
        """Detect column names that are numbers, such as wavelengths, years or 0, 1, 2."""
        later_rows = [other for other in self.data_rows if other > i][:20]
        if (
            later_rows
            and 0 not in self.column_units
            and _CORNER_CELL.fullmatch(self.rows[i][0])
            and not any(_CORNER_CELL.fullmatch(self.rows[other][0]) for other in later_rows)
        ):
            return True
        return (
            len(later_rows) > 1
            and self._is_regular_sequence(i)
            and not any(map(self._is_regular_sequence, later_rows))
        )

    def _is_regular_sequence(self, i: int) -> bool:
        cells = (self.rows[i][j] for j in self.column_units if j < _SAMPLE_COLUMN_COUNT)
        values = [value for value, _ in filter(None, map(parse_quantity, cells))]
        steps = [b - a for a, b in pairwise(values)]
        if not steps or min(steps) * max(steps) <= 0:
            return False
        are_years = all(value.is_integer() and 1900 <= value <= 2100 for value in values)
        is_counter = values[:2] == [0, 1] and max(steps) == 1
        step_sizes = sorted(map(abs, steps))
        is_evenly_spaced = len(values) > 4 and step_sizes[-1] <= 1.5 * step_sizes[0]
        return are_years or is_evenly_spaced or (is_counter and len(self.data_rows) > 5)
