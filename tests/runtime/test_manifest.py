"""What `build_runtime` puts in a site."""

import json
import lzma
import re
import subprocess

import pytest

from eigenbook.errors import UserError
from eigenbook.runtime.bytecode import compile_files
from eigenbook.runtime.manifest import build_runtime
from eigenbook.runtime.wheels import LAB_WHEELS
from eigenbook.toolchain.cache import compute_digest

DATASETS = {"김/김.csv": b'{"columns": ["a"], "labels": []}\n1 2'}


@pytest.fixture(scope="module")
def runtime():
    return build_runtime(DATASETS, include_lab=True)


def list_archive(runtime, name):
    archive = lzma.decompress(runtime.files[runtime.manifest["files"][name]["path"]])
    return dict(json.loads(archive[4 : 4 + int.from_bytes(archive[:4], "little")]))


def test_file_names_are_portable_and_contain_content_digest(runtime):
    for path, content in runtime.files.items():
        assert re.fullmatch(r"runtime/(data/)?[a-z][a-z0-9-]*\.(bin|js|txt)", path)
        assert path.endswith(".txt") or compute_digest(content) in path


def test_second_build_is_identical_and_starts_no_process(runtime, monkeypatch):
    monkeypatch.delattr(subprocess, "run")
    assert build_runtime(DATASETS, include_lab=True) == runtime


def test_bytecode_is_reproducible():
    files = {"a.py": b"def f(x):\n    return x in {'a', 'b', 'c', 'd'}\n"}
    assert compile_files(files) == compile_files(files)


def test_archives_hold_only_browser_side_of_package(runtime):
    paths = [*list_archive(runtime, name) for name in ("eigenbook", "cells", "lab")]
    modules = {path.split("/")[2] for path in paths}
    assert {"pca.pyc", "datasets.pyc", "sim", "cells"} <= modules
    assert not modules & {"book", "site", "runtime", "toolchain", "cli", "errors.pyc"}


def test_profiles_name_only_published_archives_without_lab():
    manifest = build_runtime({}, include_lab=False).manifest
    for profile in manifest["profiles"].values():
        assert {profile["boot"], *profile["archives"]} <= manifest["files"].keys()
    assert not {"lab", "spreadsheets"} & manifest["files"].keys()


def test_runtime_includes_software_licences(runtime):
    licences = runtime.files["runtime/licenses.txt"].decode()
    for text in ("Mozilla Public", "PYTHON SOFTWARE FOUNDATION", "NumPy Developers"):
        assert text in licences
    assert "python_calamine" in licences and re.search(r"quick-xml [\d.]+: MIT", licences)


def test_download_fails_when_wheel_hash_differs(tmp_path, monkeypatch):
    wheel = LAB_WHEELS[1]
    monkeypatch.setenv("PIP_FIND_LINKS", wheel.get_path().parent.as_uri())
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("EIGENBOOK_CACHE", str(tmp_path))
    with pytest.raises(UserError, match="DO NOT MATCH THE HASHES"):
        wheel._replace(sha256="0" * 64).get_path()
