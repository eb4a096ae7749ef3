"""Read the progress files that students submit. docs/progress.md describes the format."""

import json
import unicodedata
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

FORMAT = "eigenbook-progress"
VERSION = 2
MAX_FILE_BYTES = 20_000_000
MAX_NAME_LENGTH = 200


class SubmissionError(Exception):
    """A file cannot be graded. `reason` is a key of `[notes]` in `teaching/grades.toml`."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


@dataclass(frozen=True)
class Submission:
    """The fields of a progress file, other than its records."""

    file: str  # path relative to the submissions directory
    book_id: str
    has_explicit_id: bool  # false also if the file does not state it
    name: str  # at most `MAX_NAME_LENGTH` characters
    is_name_truncated: bool
    learner_hash: str  # hash of the student's LMS id; empty if not saved in an LMS
    exported_at: datetime


def read_submission(path: Path, relative_path: str) -> tuple[Submission, bytes]:
    """Return the file at `path`, of any book, and its unvalidated records as a JSON array.

    Raise `SubmissionError` if it is not a progress file.
    """
    try:
        if path.suffix.lower() == ".zip":
            raise SubmissionError("archive")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise SubmissionError("too_large")
        data = json.loads(path.read_bytes())
        if data["format"] != FORMAT or data["version"] < 1:
            raise SubmissionError("damaged")
        if data["version"] > VERSION:
            raise SubmissionError("newer")
        records = json.dumps(_require_type(list, data["records"]), allow_nan=False)
        return _parse_submission(relative_path, data), records.encode()
    except OSError as error:
        raise SubmissionError("unreadable") from error
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
        raise SubmissionError("damaged") from error


def _parse_submission(relative_path: str, data: dict[str, Any]) -> Submission:
    name = _require_type(str, data["name"]).strip()
    return Submission(
        file=relative_path,
        book_id=_require_type(str, data["book"]),
        has_explicit_id=_require_type(bool, data.get("has_explicit_id", False)),
        name=" ".join(unicodedata.normalize("NFC", name[:MAX_NAME_LENGTH]).split()),
        is_name_truncated=len(name) > MAX_NAME_LENGTH,
        learner_hash=_require_type(str, data.get("learner", ""))[:MAX_NAME_LENGTH],
        exported_at=datetime.fromisoformat(data["exported"]).astimezone(UTC),
    )


def _require_type[T](expected_type: type[T], value: object) -> T:
    if not isinstance(value, expected_type):
        raise TypeError(f"expected {expected_type.__name__}, got {type(value).__name__}")
    return value
