"""Convert cells to text for parsing and display."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import cast

from eigenbook.lab.table.grid import RawCell

# "#" alone is the name of a column, and "#1" and "#N/A" are cells.
COMMENT_PREFIX = re.compile(r"(?:#++(?![\d,;\t]|[A-Z/0]+[!?]|N/A)|%%* |//)\s*")
_UNPRINTABLE = re.compile("\x1b\\[[\\d;]*m|[\0-\x08\x0e-\x1f\x7f\u200b\ufeff\ufffe\uffff]")


def format_cell(cell: RawCell) -> str:
    """Return `cell` as one line of text."""
    if type(cell) is float:
        text = repr(cell).removesuffix(".0")
        # A fourth decimal prevents the point of 1.234 from being parsed as a thousands separator.
        return text + "0" if text[-4:-3] == "." else text
    if isinstance(cell, datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    text = str(getattr(cell, "value", cell))  # a CellError's `value` is its code, e.g. "#DIV/0!"
    return text.replace("\n", " ").replace("\r", " ")


def format_cells(cells: Sequence[RawCell]) -> list[str]:
    """Return `format_cell` of each of `cells`, at once if they are single lines of text."""
    with suppress(TypeError):
        strings = cast(Sequence[str], cells)
        if "\n" not in (text := "".join(strings)) and "\r" not in text:
            return list(strings)
    return list(map(format_cell, cells))


def normalize_text(text: str) -> str:
    """Return `text` stripped, in NFC, without control characters or terminal escape codes."""
    if text.isascii() and text.isprintable():
        return text.strip()
    return unicodedata.normalize("NFC", " ".join(_UNPRINTABLE.sub("", text).split()))


def truncate_text(text: str, max_length: int = 40) -> str:
    """Limit `text` to `max_length` characters, including the ellipsis."""
    return text if len(text) <= max_length else text[: max_length - 1] + "…"
