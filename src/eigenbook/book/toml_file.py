"""Read an author's TOML file, and report a syntax error at its line."""

import tomllib
from functools import lru_cache
from pathlib import Path
from typing import Any

from eigenbook.book.search_path import SearchPath
from eigenbook.book.source import read_source
from eigenbook.errors import Diagnostics

_HINTS_BY_CHARACTER = {
    "“": '. Text goes between straight quotes: "like this"',
    "\\": r". Text with a backslash goes between single quotes: '\R'",
}

_parse_toml = lru_cache(maxsize=1024)(tomllib.loads)


def read_toml(
    search_path: SearchPath, path: Path, diagnostics: Diagnostics
) -> dict[str, Any] | None:
    """Return the table in `path`, or `None` after an error. It is cached: do not modify it."""
    location = search_path.get_location(path)
    source = read_source(path, location, diagnostics)
    if not source:
        return None
    try:
        return _parse_toml(source.text)
    except tomllib.TOMLDecodeError as error:
        lines = source.text.rstrip().split("\n")
        line_number = min(error.lineno, len(lines))
        line = lines[line_number - 1]
        hint = next((hint for char, hint in _HINTS_BY_CHARACTER.items() if char in line), "")
        message = f"not valid TOML: {error}{hint}"
        diagnostics.add(search_path.get_location(path, line_number), message)
    except RecursionError:
        diagnostics.add(location, "not valid TOML: its tables or arrays are nested too deeply")
    return None
