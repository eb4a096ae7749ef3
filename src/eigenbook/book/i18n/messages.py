"""Interface messages: the theme's `locales/<lang>/` under a book's `content/labels/<lang>/`."""

from pathlib import Path

from eigenbook.book.model import Labels, Settings
from eigenbook.book.search_path import SearchPath
from eigenbook.book.toml_file import read_toml
from eigenbook.errors import Diagnostics
from eigenbook.filenames import is_private_path
from eigenbook.resources import BUNDLE_ROOT

_FALLBACK_LANGUAGE = "en"


def read_labels(
    search_path: SearchPath, settings: Settings, diagnostics: Diagnostics
) -> dict[str, Labels]:
    """Return the labels by language. A missing key comes from English, else the first language."""
    labels = {
        language: _read_language(search_path, language, diagnostics)
        for language in {_FALLBACK_LANGUAGE, *settings.languages}
    }
    fallback = _merge_labels(labels[settings.languages[0]], labels[_FALLBACK_LANGUAGE])
    return {language: _merge_labels(fallback, labels[language]) for language in settings.languages}


def _read_language(search_path: SearchPath, language: str, diagnostics: Diagnostics) -> Labels:
    theme_directory = BUNDLE_ROOT / "locales" / language
    files: list[tuple[str, Path]] = [
        (path.relative_to(theme_directory).as_posix(), path)
        for path in sorted(theme_directory.glob("**/[!.]*.toml"))
    ]
    files += search_path.find_files(f"content/labels/{language}", "**/*.toml").items()
    labels: Labels = {}
    for name, path in files:
        if not is_private_path(name):
            table = read_toml(search_path, path, diagnostics) or {}
            for key in reversed(name.removesuffix(".toml").split("/")):
                table = {key: table}
            labels = _merge_labels(labels, table)
    return labels


def _merge_labels(defaults: Labels, overrides: Labels) -> Labels:
    merged = dict(defaults)
    for key, value in overrides.items():
        is_table = isinstance(value, dict) and isinstance(defaults.get(key), dict)
        merged[key] = _merge_labels(defaults[key], value) if is_table else value
    return merged
