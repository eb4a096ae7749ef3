"""The `labels` command."""

import pytest

from eigenbook.book.loader import load_book
from eigenbook.cli import main
from eigenbook.resources import BUNDLE_ROOT
from support.books import extract_text


def read_labels(directory):
    return {path.relative_to(directory): path.read_bytes() for path in directory.rglob("*.toml")}


@pytest.mark.parametrize(("language", "source"), [("pt-BR", "en"), ("ko", "ko")])
def test_labels_copies_the_language_or_english(starter_book, language, source):
    assert main(["labels", language, str(starter_book)]) == 0
    actual = read_labels(starter_book / "content/labels" / language)
    assert actual and actual == read_labels(BUNDLE_ROOT / "locales" / source)


def test_labels_preserves_edits_that_override_the_theme(starter_book, replace_text, capsys):
    assert main(["labels", "en", str(starter_book)]) == 0
    replace_text("content/labels/en/blocks.toml", "Theorem {number}", "Satz {number}")
    (starter_book / "content/labels/en/page.toml").unlink()
    assert main(["labels", "en", str(starter_book)]) == 0
    assert "en: 1. Existing files skipped" in capsys.readouterr().out
    assert "Satz 1.1" in extract_text(load_book(starter_book).editions["en"].chapters[0].html)


def test_labels_rejects_an_invalid_language_code(starter_book, capsys):
    assert main(["labels", "../fr", str(starter_book)]) == 1
    assert '"../fr" is not a language code' in capsys.readouterr().err


def test_labels_refuses_to_modify_the_bundled_book(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["labels", "fr"]) == 1
    assert "a book of your own" in capsys.readouterr().err
