"""Detect corrupt cache entries: files by an embedded checksum, directories by a manifest."""

import hashlib
import json
import os
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

_CHECKSUM_SIZE_BYTES = hashlib.sha256().digest_size


class FileRecord(NamedTuple):
    """The digest of a file, and the `stat` fields that it had when it was hashed."""

    digest: str
    size: int
    mtime_ns: int
    ctime_ns: int


type DirectoryManifest = dict[str, FileRecord]  # keyed by relative POSIX path


def _compute_checksum(path: Path, data: bytes) -> bytes:
    # The name is included so that a copy of another entry does not pass.
    checksum = hashlib.sha256(os.fsencode(path.name))
    checksum.update(data)
    return checksum.digest()


def write_checksummed_file(path: Path, data: bytes) -> None:
    """Write a checksum and `data` to `path`.

    The write need not be atomic: an interrupted or interleaved one fails the checksum.
    """
    path.write_bytes(_compute_checksum(path, data) + data)


def read_checksummed_file(path: Path) -> bytes | None:
    """Return the data in `path`, or None if the file is missing, unreadable or corrupt."""
    try:
        content = path.read_bytes()
    except OSError:
        return None
    checksum, data = content[:_CHECKSUM_SIZE_BYTES], content[_CHECKSUM_SIZE_BYTES:]
    return data if checksum == _compute_checksum(path, data) else None


def write_manifest(path: Path, manifest: DirectoryManifest) -> None:
    write_checksummed_file(path, json.dumps(manifest).encode())


def _walk_files(directory: str | Path, prefix: str = "") -> Iterator[tuple[str, os.DirEntry[str]]]:
    """Yield the relative path and the entry of each file and symbolic link under `directory`."""
    with os.scandir(directory) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                yield from _walk_files(entry.path, f"{prefix}{entry.name}/")
            else:
                yield prefix + entry.name, entry


def _hash_file(path: Path, mode: int) -> str:
    if stat.S_ISLNK(mode):
        return f"link:{path.readlink()}"
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    return f"executable:{digest}" if mode & stat.S_IXUSR else digest


def scan_directory(directory: Path, reusable: DirectoryManifest) -> DirectoryManifest:
    """Return the manifest of `directory`, hashing only files whose `reusable` record is stale."""
    manifest = {}
    for name, entry in _walk_files(directory):
        status = entry.stat(follow_symlinks=False)
        signature = (status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        record = reusable.get(name)
        if record is None or record[1:] != signature:
            record = FileRecord(_hash_file(Path(entry.path), status.st_mode), *signature)
        manifest[name] = record
    return manifest


class Verification(NamedTuple):
    is_intact: bool
    # Set if intact files had to be hashed again. Saving it avoids that on the next run.
    updated_manifest: DirectoryManifest | None = None


def verify_directory(directory: Path, manifest_path: Path) -> Verification:
    """Check that `directory` holds exactly the files that the manifest lists, unchanged."""
    content = read_checksummed_file(manifest_path)
    if content is None:
        return Verification(is_intact=False)
    expected = {name: FileRecord(*fields) for name, fields in json.loads(content).items()}
    try:
        # Timestamps are coarse: a file from the same tick as the manifest may have changed since.
        saved_at_ns = manifest_path.stat().st_mtime_ns
        reusable = {name: r for name, r in expected.items() if r.mtime_ns < saved_at_ns}
        actual = scan_directory(directory, reusable)
    except OSError:
        return Verification(is_intact=False)
    if actual == reusable == expected:
        return Verification(is_intact=True)
    if _get_digests(actual) == _get_digests(expected):
        return Verification(is_intact=True, updated_manifest=actual)
    return Verification(is_intact=False)


def _get_digests(manifest: DirectoryManifest) -> dict[str, str]:
    return {name: record.digest for name, record in manifest.items()}
