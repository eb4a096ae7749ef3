"""The build cache rebuilds corrupt entries, and deletes nothing but its own."""

import errno
import os
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import Mock

import pytest

from eigenbook.errors import UserError
from eigenbook.toolchain import integrity
from eigenbook.toolchain.cache import (
    compute_digest,
    get_cache_path,
    get_cached_bytes,
    get_cached_directory,
)

CONTENT = b"0123456789" * 10
FILES = {"top.bin": CONTENT, "nested/inner.bin": CONTENT[::-1]}


@pytest.fixture(autouse=True)
def cache_root(tmp_path, monkeypatch):
    monkeypatch.setenv("EIGENBOOK_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def write_files(directory):
    for name, content in FILES.items():
        (directory / name).parent.mkdir(exist_ok=True)
        (directory / name).write_bytes(content)


def read_files(directory):
    paths = filter(Path.is_file, directory.rglob("*"))
    return {path.relative_to(directory).as_posix(): path.read_bytes() for path in paths}


def truncate_file(path):
    path.write_bytes(path.read_bytes()[:-1])


def clear_file(path):
    path.write_bytes(b"")


def flip_last_bit(path):
    content = path.read_bytes()
    path.write_bytes(content[:-1] + bytes([content[-1] ^ 1]))


def replace_with_directory(path):
    path.unlink(missing_ok=True)
    path.mkdir()
    write_files(path)


CORRUPTIONS = [truncate_file, clear_file, flip_last_bit, Path.unlink, replace_with_directory]


def test_digest_depends_on_boundaries_between_parts():
    assert compute_digest("ab", "c") == compute_digest(b"ab", b"c") != compute_digest("a", "bc")


@pytest.mark.parametrize("content", [CONTENT, b""], ids=["content", "empty"])
@pytest.mark.parametrize("corrupt_file", CORRUPTIONS)
def test_bytes_are_recomputed_once_when_corrupt(cache_root, corrupt_file, content):
    compute = Mock(return_value=content)
    get_cached_bytes("kind", "key", compute)
    corrupt_file(cache_root / "kind.v2/key")
    assert [get_cached_bytes("kind", "key", compute) for _ in range(2)] == [content] * 2
    assert compute.call_count == 2


def test_bytes_are_recomputed_when_overwritten_by_another_entry(cache_root):
    get_cached_bytes("kind", "a", lambda: b"A")
    shutil.copyfile(cache_root / "kind.v2/a", cache_root / "kind.v2/b")
    assert get_cached_bytes("kind", "b", lambda: b"B") == b"B"


@pytest.mark.parametrize("name", ["key/top.bin", "key/nested/inner.bin", "key.manifest"])
@pytest.mark.parametrize("corrupt_file", CORRUPTIONS)
def test_directory_is_rebuilt_once_when_corrupt(corrupt_file, name):
    populate = Mock(side_effect=write_files)
    corrupt_file(get_cached_directory("kind", "key", populate).parent / name)
    for _ in range(2):
        assert read_files(get_cached_directory("kind", "key", populate)) == FILES
    assert populate.call_count == 2


def test_directory_is_rebuilt_when_it_has_an_extra_file():
    (get_cached_directory("kind", "key", write_files) / "extra").touch()
    assert read_files(get_cached_directory("kind", "key", write_files)) == FILES


@pytest.mark.parametrize("name", ["kind.v2", "kind.v2/key", "kind.v2/key/nested"])
def test_directory_is_rebuilt_when_replaced_by_a_file(cache_root, name):
    get_cached_directory("kind", "key", write_files)
    shutil.rmtree(cache_root / name)
    (cache_root / name).touch()
    assert read_files(get_cached_directory("kind", "key", write_files)) == FILES


def test_directory_is_built_when_its_lock_is_a_directory(cache_root):
    (cache_root / "kind.v2/key.lock").mkdir(parents=True)
    assert read_files(get_cached_directory("kind", "key", write_files)) == FILES


def test_verification_hashes_only_files_with_new_timestamps(monkeypatch):
    populate = Mock(side_effect=write_files)
    entry = get_cached_directory("kind", "key", populate)
    for name in FILES:
        os.utime(entry / name, (1e9, 1e9))
    get_cached_directory("kind", "key", populate)

    hash_file = Mock(wraps=integrity._hash_file)
    monkeypatch.setattr(integrity, "_hash_file", hash_file)
    os.utime(entry / "top.bin", (1.1e9, 1.1e9))
    for _ in range(3):
        get_cached_directory("kind", "key", populate)
    assert [call.args[0].name for call in hash_file.call_args_list] == ["top.bin"]
    assert populate.call_count == 1


def test_rebuild_leaves_link_targets_and_other_files_unchanged(cache_root, tmp_path):
    for directory in (tmp_path / "user", cache_root / "kind", cache_root / "kind.v2"):
        directory.mkdir(parents=True)
    write_files(tmp_path / "user")
    write_files(cache_root / "kind")
    (cache_root / "kind.v2/directory").symlink_to(tmp_path / "user")
    (cache_root / "kind.v2/directory.manifest").symlink_to(tmp_path / "user/top.bin")
    (cache_root / "kind.v2/other.killed.tmp").symlink_to(tmp_path / "user")
    (cache_root / "kind.v2/file").symlink_to(tmp_path / "user/top.bin")
    assert get_cached_bytes("kind", "file", lambda: b"new") == b"new"
    assert read_files(get_cached_directory("kind", "directory", lambda _: None)) == {}
    assert read_files(tmp_path / "user") == read_files(cache_root / "kind") == FILES


def test_concurrent_callers_populate_a_directory_once():
    populate, barrier = Mock(side_effect=write_files), threading.Barrier(6)

    def read_entries(_index):
        barrier.wait(60)
        data = get_cached_bytes("bytes", "key", lambda: CONTENT)
        return data, read_files(get_cached_directory("kind", "key", populate))

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(read_entries, range(6))) == [(CONTENT, FILES)] * 6
    assert populate.call_count == 1


def test_temporary_directory_is_removed_only_after_its_build_is_killed(cache_root):
    script = (
        "from eigenbook.toolchain.cache import get_cached_directory\n"
        "get_cached_directory('kind', 'key', lambda d: ((d / 'partial').touch(), input('\\n')))"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as process:
        process.stdout.readline()
        get_cached_directory("kind", "other", write_files)
        assert len(list(cache_root.rglob("partial"))) == 1
        process.kill()
    assert read_files(get_cached_directory("kind", "key", write_files)) == FILES
    assert list(cache_root.rglob("*.tmp")) == []


def test_failed_build_leaves_no_entry(cache_root):
    with pytest.raises(UserError, match="offline"):
        get_cached_directory("kind", "key", Mock(side_effect=UserError("offline")))
    assert {path.name for path in cache_root.glob("*/*")} <= {"key.lock"}


@pytest.mark.parametrize(
    ("method", "code"), [("write_bytes", errno.ENOSPC), ("mkdir", errno.EROFS)]
)
def test_write_error_names_the_entry(cache_root, monkeypatch, method, code):
    monkeypatch.setattr(Path, method, Mock(side_effect=OSError(code, os.strerror(code))))
    for get_entry, create in [(get_cached_bytes, bytes), (get_cached_directory, write_files)]:
        with pytest.raises(UserError) as raised:
            get_entry("kind", "key", create)
        assert f"{cache_root / 'kind.v2/key'}: {os.strerror(code)}" in str(raised.value)


def test_intact_entries_are_returned_when_cache_is_read_only(monkeypatch):
    os.utime(get_cached_directory("kind", "key", write_files) / "top.bin", (1e9, 1e9))
    get_cached_bytes("kind", "file", lambda: CONTENT)
    for method in ("write_bytes", "mkdir"):
        monkeypatch.setattr(Path, method, Mock(side_effect=OSError(errno.EROFS, "Read-only")))
    assert read_files(get_cached_directory("kind", "key", write_files)) == FILES
    assert get_cached_bytes("kind", "file", bytes) == CONTENT


def test_cache_path_preserves_a_file_and_removes_a_directory():
    get_cache_path("kind", "key").write_bytes(CONTENT)
    assert get_cache_path("kind", "key").read_bytes() == CONTENT
    replace_with_directory(get_cache_path("kind", "key"))
    assert not get_cache_path("kind", "key").exists()
