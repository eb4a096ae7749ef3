"""Write the gradebook and the report atomically, and never over a file that was edited."""

import hashlib
import json
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from eigenbook.errors import UserError

# Maps each output file's name to the digests of the contents that this command gave it.
DIGEST_FILE_NAME = ".eigenbook-grades.json"


def write_outputs(directory: Path, files: Mapping[str, Iterable[bytes]]) -> None:
    """Write all `files`, each given as chunks, into `directory`, or raise `UserError` and none."""
    directory.mkdir(parents=True, exist_ok=True)
    known_digests = _read_digests(directory / DIGEST_FILE_NAME)
    with tempfile.TemporaryDirectory(dir=directory, prefix=".draft") as staging:

        def stage_file(name: str, chunks: Iterable[bytes]) -> Path:
            try:
                with Path(staging, name).open("wb") as file:
                    file.writelines(chunks)
            except OSError as error:
                raise _make_write_error(directory / name, error) from error
            return Path(staging, name)

        staged_paths = {name: stage_file(name, chunks) for name, chunks in files.items()}
        digests = {name: [_compute_digest(path)] for name, path in staged_paths.items()}
        for name in files:
            if (directory / name).exists():
                digest = _compute_digest(directory / name)
                if digest not in [*known_digests.get(name, ()), *digests[name]]:
                    raise UserError(
                        f"{directory / name} was edited, or is not from an earlier run, so nothing "
                        "was written. Rename it, or name another directory with -o."
                    )
                digests[name].append(digest)  # still valid if the run ends before it is replaced
        digest_path = stage_file(DIGEST_FILE_NAME, [json.dumps(digests).encode()])
        for path in (digest_path, *staged_paths.values()):
            try:
                path.replace(directory / path.name)
            except OSError as error:  # on Windows, the file is open in a spreadsheet
                raise _make_write_error(directory / path.name, error) from error


def _read_digests(path: Path) -> dict[str, list[str]]:
    try:
        return {name: list(digests) for name, digests in json.loads(path.read_bytes()).items()}
    except FileNotFoundError, ValueError, TypeError, AttributeError:
        return {}


def _compute_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _make_write_error(path: Path, error: OSError) -> UserError:
    return UserError(f"Cannot write {path}: {error.strerror or error}")
