"""The package, installed outside the checkout, builds the bundled book."""

import csv
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from eigenbook.resources import BUNDLE_ROOT
from eigenbook.scaffold.engine_wheel import write_engine_wheel

PIP = [sys.executable, "-m", "pip", "--quiet"]
OFFLINE_OPTIONS = ["--no-deps", "--no-build-isolation", "--no-index"]


def run_command(*command, **options):
    process = subprocess.run(command, capture_output=True, text=True, **options)
    assert process.returncode == 0, process.stderr
    return process.stdout


def read_files(directory):
    files = (path for path in directory.rglob("*") if path.is_file())
    return {path.relative_to(directory).as_posix(): path.read_bytes() for path in files}


def list_metadata_files(target):
    return read_files(next(target.glob("*.dist-info"))).keys()


def install_package(source, target):
    run_command(*PIP, "install", *OFFLINE_OPTIONS, "--no-compile", "--target", target, source)
    return read_files(target / "eigenbook")


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a separate git repository, without caches or builds."""
    directory = tmp_path_factory.mktemp("repository")
    names = run_command(
        "git", "ls-files", "-z", "-co", "--exclude-standard", cwd=BUNDLE_ROOT
    ).split("\0")
    for name in filter(lambda name: (BUNDLE_ROOT / name).is_file(), names):
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(BUNDLE_ROOT / name, directory / name)
    git = ["git", "-C", directory, "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Copy"]):
        run_command(*git, *step)
    return directory


@pytest.fixture(scope="module")
def installation(repository, tmp_path_factory):
    directory = tmp_path_factory.mktemp("installed")
    run_command(*PIP, "wheel", *OFFLINE_OPTIONS, "--wheel-dir", directory, repository)
    install_package(next(directory.glob("*.whl")), directory / "packages")
    return directory / "packages"


def test_git_url_and_engine_wheel_install_the_same_files(repository, installation, tmp_path):
    expected = read_files(installation / "eigenbook")
    assert [path.name for path in installation.glob("*/__init__.py")] == ["__init__.py"]
    assert install_package(f"git+{repository.as_uri()}", tmp_path / "git") == expected
    actual = install_package(write_engine_wheel(tmp_path / "engine"), tmp_path / "repacked")
    assert actual == expected
    assert list_metadata_files(tmp_path / "repacked") == list_metadata_files(installation)


def test_installed_package_builds_an_identical_site(installation, site, tmp_path):
    environment = os.environ | {
        "PYTHONPATH": str(installation),
        "PYTHONDONTWRITEBYTECODE": "1",
        "PYTHONHASHSEED": "7",
        "TZ": "Asia/Seoul",
    }
    script = "import eigenbook; print(eigenbook.__file__)"
    package_path = run_command(sys.executable, "-c", script, env=environment, cwd=tmp_path)
    assert Path(package_path.strip()).is_relative_to(installation)
    run_command(installation / "bin" / "eigenbook", "build", env=environment, cwd=tmp_path)
    actual, expected = read_files(tmp_path / "site"), read_files(site)
    assert actual.keys() == expected.keys()
    assert [name for name in actual if actual[name] != expected[name]] == []


def test_engine_wheel_records_every_file(tmp_path):
    with zipfile.ZipFile(write_engine_wheel(tmp_path)) as wheel:
        names = wheel.namelist()
        rows = csv.reader(wheel.read(names[-1]).decode().splitlines())
        assert [name for name, _, _ in rows] == names
