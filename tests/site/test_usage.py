"""A site holds what its book uses, and none of the author's private files."""

import io
import lzma
import zipfile

import pytest

from eigenbook.book.directives.simulator import SimulatorBlock
from eigenbook.book.loader import load_book
from eigenbook.cli import main
from eigenbook.errors import BookError
from eigenbook.resources import BUNDLE_ROOT
from eigenbook.scaffold.project import create_book
from eigenbook.site import render_site
from eigenbook.site.datasets import find_published_datasets
from support.books import INTRO, TOML

SECRET = "Zyzzyva"
TABLE = f"{SECRET},b\n1,2\n3,5\n"
PRIVATE_FILES = {
    **dict.fromkeys(
        [
            "content/data/_drafts/marks.csv",
            "content/data/_drafts/CREDIT.txt",
            "content/data/raw-with-names.xlsx",
            "content/data/credit-scores.csv",
            "content/data/.ipynb_checkpoints/wine-checkpoint.csv",
            "content/data/unused/unused.csv",
            "content/data/unused/LICENSE.txt",
            "content/data/wine/raw.csv",
            "content/data/wine/credit-scores.csv",
            "content/data/wine/CREDIT.txt~",
            "static/.git/config",
            "static/_drafts/notes.txt",
            "static/logo.svg~",
            "static/#logo.svg#",
            "static/logo.svg.bak",
            "static/~$slides.pptx",
            "static/images/Thumbs.db",
        ],
        TABLE,
    ),
    "static/css/_draft.css": f".{SECRET} {{ color: red }}",
    "static/js/features/_draft.js": f"export const mount = () => alert('{SECRET}');",
    "static/js/entries/_draft.js": f"alert('{SECRET}');",
    "content/en/02-notes.md": f"# B\n\n<!--\n{SECRET}\n\n{SECRET} -->\n\nText <!-- {SECRET} -->.",
    "content/en/_notes.md": f"# {SECRET}",
    "content/labels/en/_notes.toml": f'key = "{SECRET}"',
}
SHADOW = """
from eigenbook import sim

@sim.simulator(angle=sim.Slider(0, 1, start=0))
def scene(angle):
    return sim.Scene(panels=[sim.Plane([sim.Dots([[0, angle]])], extent=2)])
"""


def make_cell_chapter(name):
    code = f'from eigenbook import datasets\ndatasets.load("{name}").X.shape'
    return f"# A\n\n```{{code-cell}} python\n{code}\n```\n"


OWN_WINE = {
    INTRO: make_cell_chapter("wine"),
    "content/data/wine/wine.csv": f"taster,a,b\n{SECRET},1,2\nKim,3,5\n",
    "content/data/wine/columns.json": '{"ignore": "taster"}',
    "content/data/wine/CREDIT.txt": "Tasted at home.",
}


def find_files_containing(files, text):
    """Base archives are skipped: they are large, and the same for every book."""

    def read_content(name):
        is_compressed = name.startswith(("runtime/data/file-", "runtime/catalog-"))
        return lzma.decompress(files[name]) if is_compressed else files[name]

    return [name for name in files if text.encode() in read_content(name)]


def test_site_and_package_hold_no_private_file(make_book, tmp_path, capsys):
    root = make_book(OWN_WINE | PRIVATE_FILES)
    assert main(["build", str(root)]) == 0
    assert "Data sets published: wine\n" in capsys.readouterr().out
    assert main(["export", "scorm", str(root), "-o", str(tmp_path / "a.zip")]) == 0
    paths = (path for path in (root / "site").rglob("*") if path.is_file())
    site = {path.relative_to(root / "site").as_posix(): path.read_bytes() for path in paths}
    with zipfile.ZipFile(io.BytesIO((tmp_path / "a.zip").read_bytes())) as archive:
        package = {name: archive.read(name) for name in archive.namelist()}
    for files in (site, package):
        assert find_files_containing(files, SECRET) == []
        assert len(find_files_containing(files, "1 2 3 5")) == 1


def test_own_dataset_gets_only_its_own_credit(make_book):
    credits = render_site(load_book(make_book(OWN_WINE)))["runtime/data/credits.txt"].decode()
    assert "Tasted at home." in credits
    assert "UCI" not in credits and "LICENSE" not in credits


def test_own_simulator_gets_no_labels_of_pca_book(make_book):
    root = make_book({INTRO: "# A\n:::{simulator} shadow\n:::", "simulators/shadow.py": SHADOW})
    [block] = load_book(root).editions["en"].chapters[0].get_blocks(SimulatorBlock)
    assert block.title.lower() == "shadow"


def test_missing_dataset_error_names_copy_in_pca_book(make_book):
    with pytest.raises(BookError, match=r'no data set "iris".*copy content/data/iris/'):
        load_book(make_book({INTRO: make_cell_chapter("iris")}))


def test_dataset_of_omitted_chapter_is_not_published(make_book):
    settings = 'title = "T"\nlanguages = ["en"]\nchapters = ["two"]'
    root = make_book(OWN_WINE | {"content/en/02-two.md": "# B", TOML: settings})
    assert find_published_datasets(load_book(root)) == []


def test_build_reports_invalid_dataset_that_only_readers_load(make_book):
    chapter = OWN_WINE[INTRO] + '\nThen try `datasets.load("bad")`.'
    root = make_book(OWN_WINE | {INTRO: chapter, "content/data/bad/bad.csv": "a,b\n1,2\n3,x\n"})
    with pytest.raises(BookError, match=r"content/data/bad/bad\.csv:3: "):
        render_site(load_book(root))


def test_starter_book_publishes_no_data_and_no_lab(tmp_path):
    create_book(tmp_path / "course", full=False)
    files = render_site(load_book(tmp_path / "course"))
    assert [name for name in files if name.startswith("runtime/interpreter-")]
    assert [n for n in files if any(word in n for word in ("data/", "lab", "spreadsheets"))] == []
    assert find_files_containing(files, ".lab-") == []


def test_book_without_code_publishes_no_python(make_book):
    files = render_site(load_book(make_book({INTRO: "# A"})))
    assert [name for name in files if "runtime/" in name or "editor" in name] == []


def test_pca_book_publishes_every_dataset(book):
    directory = BUNDLE_ROOT / "content/data"
    expected = sorted(path.relative_to(directory).as_posix() for path in directory.glob("*/*.csv"))
    assert find_published_datasets(book) == expected


def test_pca_book_publishes_credit_and_licence_of_every_dataset(site):
    credits = (site / "runtime/data/credits.txt").read_text("utf-8-sig")
    for directory in (BUNDLE_ROOT / "content/data").iterdir():
        assert f"{directory.name}/CREDIT.txt" in credits
        assert f"{directory.name}/LICENSE.txt" in credits


def test_site_holds_only_solutions_of_published_and_imported_exercises(make_book):
    files = {
        INTRO: "# A\n:::{exercise}\n:code: main\nDo it.\n:::",
        "content/exercises/main/starter.py": "value = 0",
        "content/exercises/main/__init__.py": "from exercises.helper import value",
        "content/exercises/main/checks.py": "def check(student):\n    assert student['value']",
        "content/exercises/helper/__init__.py": "value = 8675309",
        "content/exercises/exam/__init__.py": f"value = '{SECRET}'",
    }
    site = render_site(load_book(make_book(files)))
    assert "en/intro.html" in find_files_containing(site, "8675309")
    assert find_files_containing(site, SECRET) == []


def test_exercise_publishes_only_dataset_whose_name_it_computes(make_book):
    checks = """
        from eigenbook import datasets
        def check(student):
            assert student["value"] == len(datasets.load("eniw"[::-1]).X)
    """
    files = {
        INTRO: "# A\n:::{exercise}\n:code: main\nDo it.\n:::",
        "content/exercises/main/starter.py": "value = 0",
        "content/exercises/main/__init__.py": "value = 2",
        "content/exercises/main/checks.py": checks,
        "content/data/marks/marks.csv": TABLE,
    }
    assert find_published_datasets(load_book(make_book(OWN_WINE | files))) == ["wine/wine.csv"]
