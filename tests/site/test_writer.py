"""`eigenbook build` changes only its own files, and reports errors without a traceback."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from eigenbook.cli import main
from eigenbook.errors import UserError
from eigenbook.resources import BUNDLE_ROOT
from eigenbook.site.writer import FILE_LIST_NAME, validate_output_directory, write_site
from support.small_book import FILES

CHAPTER = "content/en/01-one.md"


def read_files(directory):
    files = (path for path in directory.rglob("*") if path.is_file())
    return {path.relative_to(directory).as_posix(): path.read_bytes() for path in files}


@pytest.fixture
def root(make_book):
    return make_book({CHAPTER: "# One\n\nText.\n", "content/en/02-two.md": "# Two\n\nMore.\n"})


@pytest.mark.parametrize(
    "output_directory", [".", "..", "content", "static/new", "notes", "notes/thesis.txt"]
)
def test_build_refuses_directory_with_other_files(root, output_directory, capsys):
    (root / "notes").mkdir()
    (root / "notes/thesis.txt").write_text("three years of work")
    before = read_files(root)
    assert main(["build", str(root), "-o", str(root / output_directory)]) == 1
    assert "nothing was written" in capsys.readouterr().err
    assert read_files(root) == before


def test_build_defaults_to_book_in_current_directory(root, monkeypatch):
    monkeypatch.chdir(root)
    assert main(["build"]) == 0
    assert "Text." in (root / "site/en/one.html").read_text("utf-8")


def test_build_in_subdirectory_writes_site_of_enclosing_book(root, monkeypatch):
    monkeypatch.chdir(root / "content")
    assert main(["build"]) == 0
    assert (root / "site/en/one.html").is_file()
    assert not (root / "content/site").exists()


def test_build_reports_directory_that_is_not_a_book(tmp_path, capsys):
    assert main(["build", str(tmp_path)]) == 1
    assert "has no content/book.toml" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        (CHAPTER, "# One\n\n[x](two.html#nowhere)\n", f'{CHAPTER}:3: broken link "two.html#now'),
        (CHAPTER, "# One\n\n\n[x](tow.html)\n", f'{CHAPTER}:4: broken link "tow.html"'),
        (CHAPTER, "# One\n\n[x](/en/two.html)\n", f'{CHAPTER}:3: the link "/en/two.html" starts'),
        (CHAPTER, "# One\n\n<img src='no.png'>\n", f'{CHAPTER}:3: broken link "no.png"'),
        (CHAPTER, '# One\n\n<img src="C:/a.png">\n', f'{CHAPTER}:3: broken link "C:/a.png"'),
        ("content/en/print.md", "# Print\n", "content/en/print.md: the site already has"),
        ("templates/parts/footer.html", "\n{{ nonsense }}", "templates/parts/footer.html:2: "),
        ("templates/parts/footer.html", "\n\n{% if %}", "templates/parts/footer.html:3: "),
        ("static/js/features/mine.js", "\nexport function (", "static/js/features/mine.js:2: "),
    ],
)
def test_failed_build_reports_location_and_keeps_previous_site(root, name, text, message, capsys):
    assert main(["build", str(root)]) == 0
    before = read_files(root / "site")
    (root / name).parent.mkdir(parents=True, exist_ok=True)
    (root / name).write_text(text)
    assert main(["build", str(root)]) == 1
    assert message in capsys.readouterr().err
    assert read_files(root / "site") == before


def test_build_rewrites_only_files_that_show_an_edit(root):
    def get_inodes():
        return {path: path.stat().st_ino for path in (root / "site").rglob("*") if path.is_file()}

    main(["build", str(root)])
    before = get_inodes()
    (root / CHAPTER).write_text("# One\n\nOther text.\n")
    main(["build", str(root)])
    rewritten = {path.name for path, inode in get_inodes().items() if before.get(path) != inode}
    assert rewritten == {"one.html", "print.html", "search-index.js", "service-worker.js"}


def test_writer_removes_only_files_of_previous_build(tmp_path):
    write_site({"en/old.html": b"old", "index.html": b"1"}, tmp_path)
    (tmp_path / "CNAME").write_text("mine")
    write_site({"index.html": b"2"}, tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {"CNAME", "index.html", FILE_LIST_NAME}
    with pytest.raises(UserError, match="CNAME"):
        write_site({"index.html": b"3", "CNAME": b"theirs"}, tmp_path)
    assert (tmp_path / "CNAME").read_text() == "mine"
    assert (tmp_path / "index.html").read_bytes() == b"2"


class CaseInsensitivePath(type(Path())):
    """Finds a name in any case and keeps the case on disk, as Windows and macOS do."""

    def __truediv__(self, name):
        path = Path(self)
        for part in Path(name).parts:
            same = (child for child in path.glob("*") if child.name.lower() == part.lower())
            path = next(same, path / part)
        return path


@pytest.mark.parametrize("old", ["en/Intro.html", "EN/intro.html"])
@pytest.mark.parametrize("text", [b"same", b"edited"])
def test_page_name_can_change_case_on_case_insensitive_disk(tmp_path, old, text):
    write_site({old: b"same"}, CaseInsensitivePath(tmp_path))
    write_site({"en/intro.html": text}, CaseInsensitivePath(tmp_path))
    (tmp_path / "en/Mine.html").write_text("mine")
    with pytest.raises(UserError, match="not from an earlier build"):
        write_site({"en/mine.html": b"theirs"}, CaseInsensitivePath(tmp_path))
    remaining = read_files(tmp_path)
    del remaining[FILE_LIST_NAME]
    assert remaining == {"en/intro.html": text, "en/Mine.html": b"mine"}


def test_file_list_cannot_name_files_outside_site(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "thesis.txt").write_text("mine")
    (tmp_path / "site" / FILE_LIST_NAME).write_text('{"files": ["../thesis.txt"]}')
    write_site({"index.html": b""}, tmp_path / "site")
    assert (tmp_path / "thesis.txt").exists()


def test_build_reports_path_when_disk_is_full(tmp_path, monkeypatch):
    write_site({"a.html": b"old", "b.html": b"old"}, tmp_path)
    before, write = read_files(tmp_path), Path.write_bytes

    def write_until_full(path, data):
        if data == b"too much":
            raise OSError("No space remaining on device")
        return write(path, data)

    monkeypatch.setattr(Path, "write_bytes", write_until_full)
    with pytest.raises(UserError, match=r"b\.html: No space"):
        write_site({"a.html": b"new", "b.html": b"too much"}, tmp_path)
    assert read_files(tmp_path) == before


def test_build_is_reproducible_across_processes_directories_and_locales(make_book, tmp_path):
    output_directory = tmp_path / "with a space"
    environment = {"PYTHONHASHSEED": "1", "PYTHONPATH": str(BUNDLE_ROOT / "src")}
    environment |= {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    files = FILES | {"content/en/03-셋째.md": "# Third\n"}
    root = make_book(files)
    assert main(["build", str(root)]) == 0
    command = [
        sys.executable,
        "-m",
        "eigenbook",
        "build",
        str(make_book(files)),
        "-o",
        str(output_directory),
    ]
    subprocess.run(command, check=True, env=os.environ | environment)
    expected, actual = read_files(root / "site"), read_files(output_directory)
    assert [name for name in expected | actual if expected.get(name) != actual.get(name)] == []


KILLED_BUILD = """
import os, pathlib, sys
from eigenbook.site.writer import write_site
replace, remaining = pathlib.Path.replace, [int(sys.argv[2])]
def replace_or_exit(path, target):
    if not remaining[0]:
        os._exit(9)
    remaining[0] -= 1
    return replace(path, target)
pathlib.Path.replace = replace_or_exit
write_site({"a.js": b"killed", "en/b.html": b"killed"}, pathlib.Path(sys.argv[1]))
"""


@pytest.mark.parametrize("move_count", [0, 1, 2])
@pytest.mark.parametrize("has_previous_site", [False, True])
def test_build_cleans_up_after_killed_build(tmp_path, move_count, has_previous_site):
    site = tmp_path / "site"
    if has_previous_site:
        write_site({"old.html": b"old"}, site)
    environment = os.environ | {"PYTHONPATH": str(BUNDLE_ROOT / "src")}
    command = [sys.executable, "-c", KILLED_BUILD, site, str(move_count)]
    assert subprocess.run(command, env=environment).returncode == 9
    assert list(site.glob(".draft*"))
    validate_output_directory(site, tmp_path / "book")
    write_site({"index.html": b"new"}, site)
    assert {path.name for path in site.iterdir()} == {"index.html", FILE_LIST_NAME}


@pytest.mark.parametrize("name", [".DS_Store", "Thumbs.db", "desktop.ini"])
def test_build_accepts_directory_with_only_a_system_file(root, name):
    (root / "site").mkdir()
    (root / "site" / name).write_bytes(b"metadata")
    assert main(["build", str(root)]) == 0
    assert (root / "site" / name).read_bytes() == b"metadata"


def test_build_keeps_users_directory_named_like_staging(tmp_path):
    write_site({"index.html": b""}, tmp_path)
    (tmp_path / ".draft20270101").mkdir()
    (tmp_path / ".draft20270101/essay.txt").write_text("mine")
    write_site({"index.html": b"new"}, tmp_path)
    assert (tmp_path / ".draft20270101/essay.txt").read_text() == "mine"


def test_version_1_file_list_identifies_previous_build(tmp_path):
    file_list = BUNDLE_ROOT / "tests/fixtures/formats/v1" / FILE_LIST_NAME
    for name in [*json.loads(file_list.read_bytes())["files"], "CNAME"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("previous")
    shutil.copy(file_list, tmp_path)
    write_site({"index.html": b"new"}, tmp_path)
    assert read_files(tmp_path).keys() == {"index.html", "CNAME", FILE_LIST_NAME}
