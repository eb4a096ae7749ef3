"""Write CSV files that are safe to open in a spreadsheet."""

import re
from collections.abc import Iterable, Sequence

_FORMULA_START = tuple("=+-@\t\r")
# A spreadsheet that assumes another separator would start a formula cell after this match.
_EMBEDDED_FORMULA = r"""[,;\t\r\n](?=[ "]*[=+\-@])"""


def format_csv(rows: Iterable[Sequence[object]], *, delimiter: str = ",") -> str:
    """Return `rows` as CSV at full precision. Text stays text under any common separator."""
    # Imported here because every simulator loads this module at start-up, and few export a file.
    import csv
    import io

    embedded_formula = re.compile(_EMBEDDED_FORMULA.replace(delimiter, "", 1))
    buffer = io.StringIO()
    writer = csv.writer(buffer, delimiter=delimiter)
    quoting_writer = csv.writer(buffer, delimiter=delimiter, quoting=csv.QUOTE_STRINGS)
    for row in rows:
        cells = [_escape_formula(cell) for cell in row]
        if any(isinstance(cell, str) and embedded_formula.search(cell) for cell in cells):
            # Quotation marks protect only the first cell, where they open under any separator.
            cells[1:] = [
                embedded_formula.sub(r"\g<0>'", cell) if isinstance(cell, str) else cell
                for cell in cells[1:]
            ]
            quoting_writer.writerow(cells)
        else:
            writer.writerow(cells)
    return buffer.getvalue()


def _escape_formula(cell: object) -> object:
    """Prefix an apostrophe to a str that a spreadsheet would evaluate as a formula."""
    is_formula = isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_START)
    return f"'{cell}" if is_formula else cell
