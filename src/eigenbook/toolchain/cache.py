"""The per-user build cache. An entry is verified when it is read, and rebuilt if it is corrupt.

A `key` is a digest of the entry's inputs. The directory `KIND.v2` of each `kind` holds:

    KEY            the entry: a file or a directory
    KEY.manifest   the size, timestamps and digest of each file of a directory entry
    KEY.lock       held while the entry is replaced
    KEY.*.tmp      a directory entry under construction

Nothing outside those directories is deleted, and deletion never follows a symbolic link.
"""

import errno
import hashlib
import logging
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from eigenbook.errors import UserError
from eigenbook.toolchain.integrity import (
    read_checksummed_file,
    scan_directory,
    verify_directory,
    write_checksummed_file,
    write_manifest,
)

logger = logging.getLogger(__name__)

# Releases with different entry formats can share one cache, because this suffix differs.
_FORMAT_SUFFIX = ".v2"
_DISK_FULL_ERRNOS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class CacheWriteError(UserError):
    def __init__(self, path: Path, cause: OSError) -> None:
        super().__init__(
            f"Cannot write the cache entry {path}: {cause.strerror or cause}. "
            "Set EIGENBOOK_CACHE to a writable directory with free space."
        )


def compute_digest(*parts: str | bytes) -> str:
    """Return a 12-character hexadecimal digest of the sequence `parts`."""
    digest = hashlib.sha256()
    for part in parts:
        data = part.encode() if isinstance(part, str) else part
        digest.update(b"%d:%b" % (len(data), data))
    return digest.hexdigest()[:12]


def compute_file_digest(path: Path) -> str:
    """Return the digest of the file at `path`, memoized on its size and modification time."""
    status = path.stat()
    return _compute_memoized_digest(path, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=4096)
def _compute_memoized_digest(path: Path, _mtime_ns: int, _size: int) -> str:
    return compute_digest(path.read_bytes())


def get_cache_path(kind: str, key: str) -> Path:
    """Return the path for a mutable file. The caller creates the file and validates its content."""
    entry = _get_entry_path(kind, key)
    with _translate_write_errors(entry):
        _prepare_file_path(entry)
    return entry


def get_cached_bytes(kind: str, key: str, compute: Callable[[], bytes]) -> bytes:
    """Return the bytes stored under `key`. If there are none intact, store `compute()`."""
    entry = _get_entry_path(kind, key)
    data = read_checksummed_file(entry)
    if data is None:
        data = compute()
        with _translate_write_errors(entry):
            _prepare_file_path(entry)
            write_checksummed_file(entry, data)
    return data


def get_cached_directory(kind: str, key: str, populate: Callable[[Path], None]) -> Path:
    """Return the directory stored under `key`, which the caller must not modify.

    If it is missing or corrupt, one process calls `populate` with an empty directory while the
    others wait.
    """
    entry = _get_entry_path(kind, key)
    manifest_path = entry.with_name(f"{key}.manifest")
    is_intact, updated_manifest = verify_directory(entry, manifest_path)
    if updated_manifest is not None:
        # This only saves time, so a read-only cache or a busy lock is not an error.
        with suppress(OSError), _create_lock(entry).acquire(blocking=False):
            _remove_unless_writable_file(manifest_path)
            write_manifest(manifest_path, updated_manifest)
    if not is_intact:
        with _translate_write_errors(entry):
            _create_kind_directory(entry.parent)
            _remove_abandoned_directories(entry.parent)
            lock = _create_lock(entry).acquire()
        with lock:
            if not verify_directory(entry, manifest_path).is_intact:
                _build_directory(entry, manifest_path, populate)
    return entry


def _build_directory(entry: Path, manifest_path: Path, populate: Callable[[Path], None]) -> None:
    if entry.exists():
        logger.info("Rebuilding the corrupt cache entry %s", entry)
    with _translate_write_errors(entry):
        temporary_directory = tempfile.TemporaryDirectory(
            ".tmp", f"{entry.name}.", entry.parent, ignore_cleanup_errors=True
        )
    with temporary_directory:
        staging_directory = Path(temporary_directory.name, entry.name)
        try:
            staging_directory.mkdir()
            populate(staging_directory)
        except OSError as error:
            if error.errno in _DISK_FULL_ERRNOS:
                raise CacheWriteError(entry, error) from error
            raise
        with _translate_write_errors(entry):
            manifest = scan_directory(staging_directory, reusable={})
            _remove_path(manifest_path)
            _remove_path(entry)
            staging_directory.rename(entry)
            write_manifest(manifest_path, manifest)


def _get_entry_path(kind: str, key: str) -> Path:
    cache_root = Path(os.environ.get("EIGENBOOK_CACHE") or user_cache_path("eigenbook"))
    return cache_root.resolve() / f"{kind}{_FORMAT_SUFFIX}" / key


@contextmanager
def _translate_write_errors(entry: Path) -> Iterator[None]:
    """Raise `CacheWriteError` for an `OSError`, which names no path when a disk is full."""
    try:
        yield
    except OSError as error:
        raise CacheWriteError(entry, error) from error


def _create_kind_directory(directory: Path) -> None:
    if not directory.is_dir():
        # Another process may have created the directory since the check.
        with suppress(OSError):
            directory.unlink()
        directory.mkdir(parents=True, exist_ok=True)


def _create_lock(entry: Path) -> FileLock:
    lock_path = entry.with_name(f"{entry.name}.lock")
    if lock_path.is_dir(follow_symlinks=False):
        shutil.rmtree(lock_path, ignore_errors=True)
    return FileLock(lock_path)


def _prepare_file_path(entry: Path) -> None:
    """Create the parent of `entry`, and remove anything that prevents writing a file there."""
    _create_kind_directory(entry.parent)
    if os.path.lexists(entry) and not _is_writable_file(entry):
        with _create_lock(entry):
            _remove_unless_writable_file(entry)


def _is_writable_file(path: Path) -> bool:
    return path.is_file(follow_symlinks=False) and os.access(path, os.R_OK | os.W_OK)


def _remove_unless_writable_file(path: Path) -> None:
    if not _is_writable_file(path):
        _remove_path(path)


def _remove_path(path: Path) -> None:
    if path.is_dir(follow_symlinks=False):
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _remove_abandoned_directories(kind_directory: Path) -> None:
    """Remove the temporary directories of killed builds. A running build holds its entry's lock."""
    for path in kind_directory.glob("*.*.tmp"):
        entry = path.with_name(path.name.rsplit(".", 2)[0])
        with suppress(OSError), _create_lock(entry).acquire(blocking=False):
            _remove_path(path)
