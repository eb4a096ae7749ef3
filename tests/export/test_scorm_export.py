"""The `export scorm` command, and the files of its package."""

import json
import re
import shutil
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest

from support.quizzes import FILES
from support.scorm import export_package, make_long_book_files

QUESTION = ":::{{quiz}}\n:label: {}\nHow many?\n\n= 2\n:::\n"


@pytest.fixture(scope="module")
def root(make_book):
    return make_book(
        FILES
        | {
            "content/en/index.md": "# Tiny\n" + QUESTION.format("qz-cover"),
            "content/en/03-prose.md": "# Prose\n",
            "content/en/appendix.md": "# Appendix\n" + QUESTION.format("qz-appendix"),
        }
    )


@pytest.fixture(scope="module")
def package_path(root, tmp_path_factory):
    path = tmp_path_factory.mktemp("package") / "whole.zip"
    assert export_package(root, path) == 0
    return path


def read_manifest(path):
    with ZipFile(path) as package:
        return ElementTree.fromstring(package.read("imsmanifest.xml"))


def read_scored_labels(path):
    with ZipFile(path) as package:
        html = package.read("scorm.html").decode()
    config = json.loads(re.search(r'id="page-data">(.*?)</script>', html)[1])
    return [interaction["label"] for interaction in config["interactions"]]


def test_manifest_lists_every_file(package_path):
    manifest = read_manifest(package_path)
    with ZipFile(package_path) as package:
        names = set(package.namelist())
    resource = manifest.find("{*}resources/{*}resource")
    assert manifest.findtext("{*}metadata/{*}schemaversion") == "1.2"
    assert resource.get("{http://www.adlnet.org/xsd/adlcp_rootv1p2}scormtype") == "sco"
    assert {file.get("href") for file in resource} == names - {"imsmanifest.xml"}
    assert resource.get("href") in names
    assert manifest.find(".//{*}masteryscore") is None


def test_whole_book_scores_cover_and_back_matter(package_path):
    labels = read_scored_labels(package_path)
    assert (labels[0], labels[-1], len(labels)) == ("qz-cover", "qz-appendix", 8)


@pytest.mark.parametrize(
    ("chapters", "labels", "title"),
    [
        ("1", ["qz-sign", "qz-quarter"], "Tiny: Basics"),
        ("appendix,1", ["qz-sign", "qz-quarter", "qz-appendix"], "Tiny"),
        ("appendix", ["qz-appendix"], "Tiny: Appendix"),
    ],
)
def test_chapters_option_scores_only_named_pages(root, tmp_path, chapters, labels, title):
    path = tmp_path / "a.zip"
    assert export_package(root, path, "--chapters", chapters, "--pass-mark", "70%") == 0
    assert read_scored_labels(path) == labels
    item = read_manifest(path).find(".//{*}item")
    assert (item.findtext("{*}title"), item.findtext("{*}masteryscore")) == (title, "70")


def test_export_writes_nothing_when_input_is_invalid(root, make_book, tmp_path, capsys):
    (tmp_path / "notes.txt").write_text("mine")
    for book, output_path, options, message in [
        (root, "a.zip", ["--chapters", "basic"], 'did you mean "basics"'),
        (root, "a.zip", ["--language", "fr"], 'unknown language "fr"'),
        (root, "a.zip", ["--chapters", "3", "--pass-mark", "50"], "needs a scored question"),
        (root, "notes.txt", [], "not an earlier package"),
        (make_book(make_long_book_files(501)), "a.zip", [], "--chapters"),
    ]:
        assert export_package(book, tmp_path / output_path, *options) == 1
        assert message in capsys.readouterr().err
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("notes.txt", "mine")]


@pytest.mark.parametrize("pass_mark", ["0", "101", "0.7", "high"])
def test_export_rejects_invalid_pass_mark(root, tmp_path, capsys, pass_mark):
    with pytest.raises(SystemExit):
        export_package(root, tmp_path / "a.zip", "--pass-mark", pass_mark)
    assert "from 1 to 100" in capsys.readouterr().err


def test_export_replaces_only_earlier_package(root, package_path, tmp_path, capsys):
    output_path = tmp_path / "a.zip"
    for name in ("xl/workbook.xml", "imsmanifest.xml"):
        with ZipFile(output_path, "w") as archive:
            archive.writestr(name, '<manifest identifier="another-tool"/>')
        before = output_path.read_bytes()
        assert export_package(root, output_path) == 1
        assert "not an earlier package" in capsys.readouterr().err
        assert output_path.read_bytes() == before
    shutil.copy(package_path, output_path)
    with ZipFile(output_path, "a") as archive:
        archive.writestr("removed.html", "")
    assert export_package(root, output_path) == 0
    assert output_path.read_bytes() == package_path.read_bytes()
