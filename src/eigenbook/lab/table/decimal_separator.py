"""Choose the decimal separator for columns that hold only ambiguous cells such as 1,234."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from eigenbook.lab.table.column import TableColumn
from eigenbook.lab.table.grid import RawCell
from eigenbook.lab.table.number_parser import AMBIGUOUS_NUMBER, detect_decimal_separator, parse_unit
from eigenbook.lab.table.text import format_cell


class DecimalConvention(NamedTuple):
    """A table's decimal separators. Each is "" where no cell and no option determines it."""

    by_column: dict[str, str]  # by column name; only of the columns that are stored as text
    default: str
    detected: str  # in the largest number of columns
    delimiter: str
    ambiguous_cell: tuple[str, str] | None  # the column name and text of one example

    @property
    def uses_commas(self) -> bool:
        return self.detected == "," or "," in self.by_column.values()

    def get_separator(self, column_name: str) -> str:
        return self.by_column.get(column_name) or self.default


def resolve_convention(
    columns: Mapping[str, TableColumn],
    delimiter: str,
    override: str,
    previous: DecimalConvention | None,
    plain_separators: Mapping[str, int],
) -> DecimalConvention:
    """Assign a decimal separator to each of `columns`.

    `override` is the user's separator for ambiguous cells, or "". `previous` is the convention of
    an earlier table, which applies unless this table's cells or `delimiter` contradict it.
    `plain_separators` counts the table's other columns by the separator that they use.
    """
    columns = {name: column for name, column in columns.items() if column.is_numeric()}
    by_column = {name: column.detect_decimal_separator() for name, column in columns.items()}
    ambiguous_matches = {
        name: match
        for name, column in columns.items()
        if not by_column[name]
        and ("." in column.text or "," in column.text)
        and (match := AMBIGUOUS_NUMBER.search(column.text))
    }
    counts = Counter(filter(None, by_column.values())) + Counter(plain_separators)
    detected = counts.most_common(1)[0][0] if counts else ""
    has_commas = any(match[1] == "," for match in ambiguous_matches.values())
    implied = _infer_from_delimiter(delimiter, has_commas=has_commas)
    if previous:
        evidence = detected or ("" if override or delimiter == previous.delimiter else implied)
        if evidence and evidence != previous.detected:
            override, previous = "", None
    fallback = (implied or ".") if ambiguous_matches else ""
    default = override or (previous.default if previous else "") or detected or fallback
    for name in ambiguous_matches:
        by_column[name] = (previous.by_column.get(name) if previous else "") or default

    points_are_unambiguous = not override and (bool(detected) or delimiter != ";")
    ambiguous_cells = (
        (name, match[0].strip())
        for name, match in sorted(ambiguous_matches.items(), key=lambda item: item[1][1] != ",")
        if not (points_are_unambiguous and match[1] == by_column[name] == ".")
    )
    return DecimalConvention(by_column, default, detected, delimiter, next(ambiguous_cells, None))


def detect_plain_separator(
    rows: Sequence[Sequence[RawCell]],
    delimiter: str,
    override: str,
    previous: DecimalConvention | None,
) -> tuple[str, bool]:
    """Return the separator with which cells can be parsed without regard to their column.

    It is "" if the sample `rows`, `override` and `previous` leave a doubt. The second result tells
    whether a cell of `rows` determines it.
    """
    if not delimiter:  # a workbook stores numbers as floats
        return ".", False
    cells = (format_cell(cell) for row in rows[-30:] for cell in (*row[:30], *row[30:][-5:]))
    separators = {detect_decimal_separator(cell) for cell in cells if parse_unit(cell) is not None}
    separators.discard("")
    is_determined = bool(separators)
    if not is_determined:
        separators.add("," if delimiter == ";" else ".")
    if override:
        separators.add(override)
    if previous:
        separators |= {previous.default, *previous.by_column.values()} - {""}
    if len(separators) > 1 or (separators == {","} and not is_determined):
        return "", False
    return separators.pop(), is_determined


def _infer_from_delimiter(delimiter: str, *, has_commas: bool) -> str:
    """A semicolon delimiter implies decimal commas, and a comma delimiter decimal points."""
    return {(";", True): ",", (",", False): "."}.get((delimiter, has_commas), "")
