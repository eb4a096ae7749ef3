"""The SQLite file that caches typeset formulas between builds.

SQLite does not detect a changed byte inside a value, so each row has a checksum. A row with a wrong
checksum is a cache miss, and a file that SQLite rejects is deleted and created again.
"""

import sqlite3
from collections.abc import Callable, Collection, Mapping
from contextlib import closing
from pathlib import Path

from eigenbook.errors import UserError
from eigenbook.toolchain.cache import compute_digest

_LOCK_TIMEOUT_SECONDS = 60
_SCHEMA = "CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, value BLOB, checksum TEXT)"


def read_entries(path: Path, keys: Collection[str]) -> dict[str, bytes]:
    """Return the intact value of each of `keys` that the store at `path` has."""

    def select_rows(connection: sqlite3.Connection) -> dict[str, bytes]:
        query = "SELECT value, checksum FROM entries WHERE key = ?"
        return {
            key: value
            for key in keys
            for value, checksum in connection.execute(query, (key,))
            if isinstance(value, bytes) and checksum == compute_digest(key, value)
        }

    return _run_with_recovery(path, select_rows)


def write_entries(path: Path, entries: Mapping[str, bytes]) -> None:
    rows = [(key, value, compute_digest(key, value)) for key, value in entries.items()]
    statement = "REPLACE INTO entries (key, value, checksum) VALUES (?, ?, ?)"
    _run_with_recovery(path, lambda connection: connection.executemany(statement, rows).rowcount)


def _run_with_recovery[T](path: Path, operation: Callable[[sqlite3.Connection], T]) -> T:
    try:
        return _run_transaction(path, operation)
    except sqlite3.Error, UnicodeDecodeError:  # SQLite's message may quote corrupt bytes
        try:
            path.unlink(missing_ok=True)
            return _run_transaction(path, operation)
        except (sqlite3.Error, OSError) as error:
            raise UserError(f"cannot write the formula cache {path}: {error}") from error


def _run_transaction[T](path: Path, operation: Callable[[sqlite3.Connection], T]) -> T:
    with closing(sqlite3.connect(path, timeout=_LOCK_TIMEOUT_SECONDS)) as connection, connection:
        connection.execute(_SCHEMA)
        return operation(connection)
