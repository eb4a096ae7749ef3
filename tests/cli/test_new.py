"""The `new` command."""

import shlex
import unicodedata

import pytest

from eigenbook.cli import main
from eigenbook.resources import BUNDLE_ROOT


def read_book_files(root):
    paths = [*root.glob("content/**/*"), *root.glob("simulators/**/*")]
    return {
        path.relative_to(root).as_posix(): path.read_bytes()
        for path in paths
        if path.is_file() and "__pycache__" not in path.parts
    }


@pytest.mark.parametrize(
    ("name", "book_id"),
    [("my course", "my-course"), (unicodedata.normalize("NFD", "선형 대수"), "선형-대수")],
)
def test_new_book_has_its_own_id_and_passes_check(tmp_path, capsys, name, book_id):
    root = tmp_path / name
    assert main(["new", str(root)]) == 0
    next_step = capsys.readouterr().out.splitlines()[-1]
    assert shlex.split(next_step) == ["Next:", "eigenbook", "serve", str(root)]
    assert f'id = "{book_id}"' in (root / "content/book.toml").read_text("utf-8")
    assert main(["check", str(root)]) == 0
    assert "Simulators: 1." in capsys.readouterr().out


def test_new_workflow_installs_the_requirements_and_builds(starter_book):
    workflow = (starter_book / ".github/workflows/pages.yml").read_text("utf-8")
    assert "pip install engine/*.whl -r requirements.txt" in workflow
    assert "eigenbook build" in workflow
    assert (starter_book / "requirements.txt").is_file()


@pytest.mark.parametrize("target", [".", "README.md"])
def test_new_refuses_to_overwrite(starter_book, capsys, target):
    (starter_book / "README.md").write_text("edited")
    assert main(["new", str(starter_book / target)]) == 1
    assert "not an empty directory" in capsys.readouterr().err
    assert (starter_book / "README.md").read_text() == "edited"


def test_new_accepts_a_directory_with_only_file_manager_metadata(tmp_path):
    (tmp_path / ".DS_Store").touch()
    assert main(["new", str(tmp_path)]) == 0


def test_new_book_excludes_grades_from_git(starter_book):
    assert "/grades/" in (starter_book / ".gitignore").read_text("utf-8").split()


def test_new_full_copies_the_whole_book_and_changes_only_its_id(tmp_path):
    assert main(["new", str(tmp_path / "pca"), "--full"]) == 0
    expected = read_book_files(BUNDLE_ROOT)
    config = expected["content/book.toml"].replace(b'id = "eigenbook"', b'id = "pca"')
    assert read_book_files(tmp_path / "pca") == expected | {"content/book.toml": config}
