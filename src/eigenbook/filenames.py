"""The encoding of file names, and the names that are never read or published."""

import os
import re
import unicodedata
from pathlib import PurePath

_SYSTEM_FILE = re.compile(r"\.DS_Store|\._.*|Thumbs\.db|desktop\.ini|Icon\r", re.IGNORECASE)
# Hidden files, and the backup, lock and cache files of editors, office programs and Python.
_IGNORED_FILE = re.compile(
    r"\..*|.*~|~\$.*|#.*#|__pycache__|.*\.(bak|old|orig|rej|swo|swp|tmp)", re.IGNORECASE
)


def decode_filename(name: str) -> str:
    """Return the file system's `name` as NFC text. Names are UTF-8 in every locale, as in URLs."""
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="replace"))


def encode_filename(name: str) -> str:
    """Return the string that the file system stores as the UTF-8 bytes of `name`."""
    return os.fsdecode(name.encode())


def is_system_file(name: str) -> bool:
    """Return whether a file manager creates files called `name` by itself."""
    return bool(_SYSTEM_FILE.fullmatch(name))


def is_ignored_file(name: str) -> bool:
    """Return whether a file or directory called `name` is not part of a book's source."""
    return is_system_file(name) or bool(_IGNORED_FILE.fullmatch(name))


def is_private_path(relative_path: str) -> bool:
    """Return whether a part of `relative_path` starts with `_`, which keeps it out of the site."""
    return any(part.startswith("_") for part in PurePath(relative_path).parts)
