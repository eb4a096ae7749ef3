"""Copy the theme's interface labels into a book, where they override the theme."""

from pathlib import Path
from typing import NamedTuple

from eigenbook.book.config import LANGUAGE_CODE
from eigenbook.errors import UserError
from eigenbook.resources import BUNDLE_ROOT
from eigenbook.scaffold.files import copy_files, list_files


class LabelCopyResult(NamedTuple):
    directory: Path
    copied_count: int
    skipped_count: int


def copy_interface_labels(root: Path, language: str) -> LabelCopyResult:
    """Copy the labels of `language`, or the English ones if the theme has none, into `root`.

    Files that the book already has are skipped.
    """
    if not LANGUAGE_CODE.fullmatch(language):
        raise UserError(f'"{language}" is not a language code, such as "fr" or "pt-BR"')
    locales = BUNDLE_ROOT / "locales"
    files = list_files(locales / language) or list_files(locales / "en")
    directory = root / "content" / "labels" / language
    missing_files = {name: path for name, path in files.items() if not (directory / name).exists()}
    copy_files(missing_files, directory)
    return LabelCopyResult(directory, len(missing_files), len(files) - len(missing_files))
