import csv

import pytest

from eigenbook.book.loader import load_book
from eigenbook.cli import main
from support.quizzes import FILES, get_quizzes


@pytest.fixture(scope="module")
def root(make_book):
    return make_book(FILES)


@pytest.fixture(scope="module")
def quizzes(root):
    return get_quizzes(load_book(root))


@pytest.fixture
def grade_files(root, tmp_path, capsys):
    """A function that grades `files`, and returns the gradebook rows and the warnings by file."""

    def run_command(files, *options, root=root):
        for name, data in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(data)
        assert main(["grades", str(tmp_path), str(root), "-o", str(tmp_path), *options]) == 0
        warnings = [line.split(": ", 1) for line in capsys.readouterr().err.splitlines()]
        with (tmp_path / "gradebook.csv").open(encoding="utf-8-sig", newline="") as table:
            rows = list(csv.DictReader(table))
        messages = {}
        for file, message in (warning for warning in warnings if len(warning) == 2):
            messages[file] = f"{messages.get(file, '')} {message}".strip()
        return rows, messages

    return run_command
