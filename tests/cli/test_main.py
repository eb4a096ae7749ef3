"""The entry point of the `eigenbook` command, and the arguments that commands share."""

import io
import re
import subprocess
import sys
import tomllib

import pytest

from eigenbook.cli import main
from eigenbook.cli.arguments import resolve_book_root
from eigenbook.resources import BUNDLE_ROOT


def test_version_option_prints_the_project_version(capsys):
    project = tomllib.loads((BUNDLE_ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"eigenbook {project['version']}\n"


@pytest.mark.parametrize("arguments", ["--version", "--help", "serve --help", "new --help"])
def test_help_and_version_do_not_import_the_engine(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "eigenbook", *arguments.split()]
    process = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "eigenbook.cli" in process.stderr
    assert not re.search(r"numpy|uvicorn|eigenbook\.book", process.stderr)


def test_help_describes_commands_when_there_are_no_arguments(capsys):
    with pytest.raises(SystemExit, match="0"):
        main([])
    assert re.search(r"new +Create a book", capsys.readouterr().out)


def test_progress_is_written_once_to_the_current_stderr(starter_book, monkeypatch):
    for _ in range(2):
        monkeypatch.setattr(sys, "stderr", stderr := io.StringIO())
        assert main(["check", str(starter_book)]) == 0
        assert stderr.getvalue().count(f"Reading {starter_book}") == 1


def test_command_succeeds_when_stdout_cannot_encode_a_path(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert main(["new", str(tmp_path / "강의")]) == 0


def test_book_argument_defaults_to_the_enclosing_book(starter_book, monkeypatch):
    monkeypatch.chdir(starter_book / "content/en")
    assert resolve_book_root(None) == starter_book


def test_book_argument_defaults_to_the_bundled_book_outside_a_book(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    with caplog.at_level("INFO"):
        assert resolve_book_root(None) == BUNDLE_ROOT
    assert "bundled PCA book is used" in caplog.text


def test_documented_commands_produce_a_site_and_a_package(tmp_path, monkeypatch):
    docs = (BUNDLE_ROOT / "docs/commands.md").read_text("utf-8")
    lines = re.findall(r"(?m)^ *eigenbook ((?:new|check|build|export) [^#\n]+)", docs)
    monkeypatch.chdir(tmp_path)
    assert [main(line.split()) for line in lines] == [0] * 4
    assert (tmp_path / "course/site/en/pendulum.html").is_file()
    assert (tmp_path / "week-1.zip").is_file()
