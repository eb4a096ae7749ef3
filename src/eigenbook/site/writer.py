"""Write a site into a directory without changing any file that a build did not create."""

import json
import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from eigenbook.errors import UserError
from eigenbook.filenames import encode_filename, is_system_file
from eigenbook.resources import SOURCE_DIRECTORIES
from eigenbook.toolchain.cache import compute_digest, get_cache_path

FILE_LIST_NAME = "eigenbook-files.json"  # lists the files that a build may replace or remove
_STAGING_PREFIX = ".draft"


@dataclass(frozen=True)
class WriteResult:
    file_count: int
    byte_count: int
    changed_names: list[str]  # written or removed


def validate_output_directory(output_directory: Path, book_root: Path) -> None:
    """Raise `UserError` unless `output_directory` is new, empty or an earlier build."""
    target, root = output_directory.resolve(), book_root.resolve()
    is_source = any(target.is_relative_to(root / name) for name in SOURCE_DIRECTORIES)
    if is_source or root.is_relative_to(target):
        raise _make_error(output_directory, "holds the book's own files")
    if output_directory.exists() and not output_directory.is_dir():
        raise _make_error(output_directory, "is a file")
    if output_directory.is_dir() and not (output_directory / FILE_LIST_NAME).is_file():
        for path in output_directory.iterdir():
            if not is_system_file(path.name) and not _is_staging_directory(path):
                reason = f"holds {path.name}, which is not from an earlier build"
                raise _make_error(output_directory, reason)


def write_site(files: Mapping[str, bytes], output_directory: Path) -> WriteResult:
    """Write the `files` that changed, and remove those that only the previous build wrote."""
    files = {encode_filename(name): content for name, content in files.items()}
    lock_key = compute_digest(os.fsencode(output_directory.resolve()))
    # Under the lock, a staging directory that exists belongs to a build that was killed.
    with FileLock(get_cache_path("output-locks", lock_key)):
        output_directory.mkdir(parents=True, exist_ok=True)
        for path in filter(_is_staging_directory, list(output_directory.iterdir())):
            shutil.rmtree(path)
        changed_names = _update_directory(files, output_directory)
    return WriteResult(len(files), sum(map(len, files.values())), changed_names)


def _update_directory(files: Mapping[str, bytes], directory: Path) -> list[str]:
    """Make `directory` hold `files`. Return the names that were written or removed."""
    previous_names = _read_file_list(directory)
    stale_names = sorted(previous_names - files.keys())
    unlisted_names = {name for name in files.keys() - previous_names if (directory / name).exists()}
    # On a case-insensitive file system, a new name may be a stale file's name in another case.
    recased_names = {
        name
        for name in unlisted_names
        if any((directory / name).samefile(directory / stale) for stale in stale_names)
    }
    changed_names = [
        name
        for name, content in files.items()
        if name in recased_names or not _has_content(directory / name, content)
    ]
    for name in sorted((unlisted_names - recased_names).intersection(changed_names)):
        raise _make_error(directory, f"holds {name}, which is not from an earlier build")

    # Pages are moved last, so that none refers to a file that is not there yet.
    changed_names.sort(key=lambda name: (name.endswith(".html"), name))
    with tempfile.TemporaryDirectory(dir=directory, prefix=_STAGING_PREFIX) as staging:
        # Every file is staged before the first is moved, so a full disk leaves the previous site.
        def stage_file(index: int, name: str, content: bytes) -> Path:
            path = Path(staging, str(index))
            try:
                path.write_bytes(content)
            except OSError as error:
                reason = error.strerror or error
                raise UserError(f"Cannot write {directory / name}: {reason}") from error
            return path

        interim_list = stage_file(0, FILE_LIST_NAME, _format_file_list({*previous_names, *files}))
        final_list = stage_file(1, FILE_LIST_NAME, _format_file_list(files))
        staged_paths = {
            name: stage_file(index, name, files[name])
            for index, name in enumerate(changed_names, start=2)
        }
        _replace_file_list(interim_list, directory)
        if recased_names:  # removing the stale name afterwards would remove the new file
            _remove_files(directory, stale_names)
        for name, path in staged_paths.items():
            (directory / name).parent.mkdir(parents=True, exist_ok=True)
            path.replace(directory / name)
        if not recased_names:
            _remove_files(directory, stale_names)
        _replace_file_list(final_list, directory)
    return changed_names + stale_names


def _is_staging_directory(path: Path) -> bool:
    """Return whether `path` has the name of a staging directory and holds only staged files."""
    return (
        bool(re.fullmatch(rf"{re.escape(_STAGING_PREFIX)}\w{{8}}", path.name))
        and path.is_dir(follow_symlinks=False)
        and all(file.name.isdigit() or is_system_file(file.name) for file in path.iterdir())
    )


def _remove_files(directory: Path, names: list[str]) -> None:
    for name in names:
        (directory / name).unlink(missing_ok=True)
        with suppress(OSError):  # raised for the first parent that is not empty
            for parent in Path(name).parents[:-1]:
                (directory / parent).rmdir()


def _has_content(path: Path, content: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content


def _read_file_list(directory: Path) -> set[str]:
    """Return the names in the file list of `directory` that are really inside it."""
    if not (directory / FILE_LIST_NAME).is_file():
        return set()
    try:
        file_list = json.loads((directory / FILE_LIST_NAME).read_bytes())
        names = set(map(encode_filename, file_list["files"]))
    except ValueError, KeyError, TypeError, AttributeError:
        raise _make_error(directory, f"has a damaged {FILE_LIST_NAME}") from None
    paths = {path.relative_to(directory).as_posix(): path for path in directory.rglob("*")}
    # A killed build lists files that it did not write, and may have created their directories.
    return {
        name
        for name in names
        if (paths[name].is_file() if name in paths else name.rpartition("/")[0] in paths)
    }


def _format_file_list(names: Iterable[str]) -> bytes:
    files = sorted(os.fsencode(name).decode() for name in names)
    return json.dumps({"version": 1, "files": files}, indent=0).encode()


def _replace_file_list(staged_path: Path, directory: Path) -> None:
    if not _has_content(directory / FILE_LIST_NAME, staged_path.read_bytes()):
        staged_path.replace(directory / FILE_LIST_NAME)


def _make_error(directory: Path, reason: str) -> UserError:
    advice = "Name a new or empty directory with -o."
    return UserError(f"{directory} {reason}, so nothing was written. {advice}")
