"""The location of the theme and the PCA book: in the installed package, or in a checkout."""

from pathlib import Path

_PACKAGE_DIRECTORY = Path(__file__).parent
_INSTALLED_BUNDLE = _PACKAGE_DIRECTORY / "bundled"

BUNDLE_ROOT = _INSTALLED_BUNDLE if _INSTALLED_BUNDLE.is_dir() else _PACKAGE_DIRECTORY.parent.parent
SOURCE_DIRECTORIES = ("content", "locales", "simulators", "static", "templates")
