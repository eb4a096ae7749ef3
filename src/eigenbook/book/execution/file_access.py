"""Refuse to open a book's files for code that also runs in the browser, which has none of them."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

_MODULE_SUFFIXES = {".py", ".pyc"}  # opened by imports and tracebacks

_forbidden_root: ContextVar[Path | None] = ContextVar("forbidden_root", default=None)


@contextmanager
def forbid_book_files(root: Path | None) -> Iterator[None]:
    """Raise `LookupError` when a file under `root` is opened. `None` lifts the restriction."""
    if root:
        _install_audit_hook()
    with _forbidden_root.set(root):
        yield


@cache  # an audit hook cannot be removed, so it is added once
def _install_audit_hook() -> None:
    sys.addaudithook(_validate_open_event)


def _validate_open_event(event: str, arguments: tuple[Any, ...]) -> None:
    if event != "open" or not (root := _forbidden_root.get()) or isinstance(arguments[0], int):
        return
    path = Path(os.fsdecode(arguments[0])).resolve()
    # Python writes a `.pyc` under a temporary name, and the book may hold a virtual environment.
    is_module = path.suffix in _MODULE_SUFFIXES or "__pycache__" in path.parts
    if path.is_relative_to(root) and not is_module and not path.is_relative_to(sys.prefix):
        raise LookupError(
            f"the browser cannot open {path.relative_to(root).as_posix()}: "
            'save a table as content/data/NAME/NAME.csv, and call datasets.load("NAME")'
        )
