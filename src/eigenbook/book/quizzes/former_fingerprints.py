"""Read `content/fingerprints.json`, which lists the version 1 fingerprints of earlier wordings."""

import json

from eigenbook.book.model import FormerFingerprints
from eigenbook.book.search_path import SearchPath
from eigenbook.errors import Diagnostic, Diagnostics, Location

FINGERPRINTS_PATH = "content/fingerprints.json"


def read_former_fingerprints(
    search_path: SearchPath, diagnostics: Diagnostics
) -> FormerFingerprints:
    """Return the contents of the file, or `{}` if it is absent or invalid."""
    path = search_path.root / FINGERPRINTS_PATH
    if not path.is_file():
        return {}
    line = 0
    try:
        entries = json.loads(path.read_bytes())
        if _is_valid(entries):
            return dict(entries)
    except (ValueError, RecursionError) as error:
        line = getattr(error, "lineno", 0)
    message = 'expected JSON of the form {"LABEL": {"VERSION 1 FINGERPRINT": "KEY HASH"}}'
    diagnostics.items.append(Diagnostic(Location(FINGERPRINTS_PATH, line), message))
    return {}


def _is_valid(entries: object) -> bool:
    return isinstance(entries, dict) and all(
        isinstance(hashes, dict) and all(isinstance(value, str) for value in hashes.values())
        for hashes in entries.values()
    )
