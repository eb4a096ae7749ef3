"""Create a book from the starter, or as a copy of the bundled PCA book."""

import re
import unicodedata
from pathlib import Path

from eigenbook.book.slugs import slugify
from eigenbook.errors import UserError
from eigenbook.filenames import is_system_file
from eigenbook.resources import BUNDLE_ROOT
from eigenbook.scaffold.engine_wheel import write_engine_wheel
from eigenbook.scaffold.files import copy_files, list_files

STARTER_DIRECTORY = Path(__file__).with_name("starter")
_ALLOWED_EXISTING_NAMES = {".git", ".venv"}
# The theme is not copied, so that a book receives its updates with the engine.
_BOOK_DIRECTORIES = ("content/", "simulators/")


def create_book(root: Path, *, full: bool) -> None:
    """Create a book in the new or empty directory `root`. With `full`, copy the PCA book."""
    if root.exists() and not _is_empty_directory(root):
        raise UserError(f"{root} is not an empty directory, so nothing was written.")
    files = list_files(STARTER_DIRECTORY)
    if full:
        files = {name: p for name, p in files.items() if not name.startswith(_BOOK_DIRECTORIES)}
        for prefix in _BOOK_DIRECTORIES:
            files |= list_files(BUNDLE_ROOT / prefix, prefix)
    copy_files(files, root)
    _assign_book_id(root)
    write_engine_wheel(root / "engine")


def _is_empty_directory(path: Path) -> bool:
    return path.is_dir() and all(
        child.name in _ALLOWED_EXISTING_NAMES or is_system_file(child.name)
        for child in path.iterdir()
    )


def _assign_book_id(root: Path) -> None:
    """Derive the id from the name of `root`. It separates readers' progress from other books'."""
    # macOS may return a name in decomposed form.
    book_id = slugify(unicodedata.normalize("NFC", root.resolve().name)) or "book"
    config_path = root / "content" / "book.toml"
    text = re.sub(r'(?m)^id = ".*?"', f'id = "{book_id}"', config_path.read_text("utf-8"), count=1)
    config_path.write_text(text, "utf-8", newline="\n")
