"""List and copy the files of a source tree."""

from pathlib import Path

from eigenbook.filenames import is_ignored_file, is_private_path

_STARTER_DOTFILES = {".github", ".gitignore"}


def list_files(directory: Path, prefix: str = "") -> dict[str, Path]:
    """Return the source files under `directory`, keyed by `prefix` plus relative POSIX path.

    Private, hidden and backup files are left out, since a new book's repository may be public.
    """
    files = {path.relative_to(directory): path for path in sorted(directory.rglob("*"))}
    return {
        prefix + relative_path.as_posix(): path
        for relative_path, path in files.items()
        if path.is_file() and not any(map(_is_excluded_name, relative_path.parts))
    }


def _is_excluded_name(name: str) -> bool:
    is_private = is_private_path(name) and not name.endswith(".py")  # other modules may import it
    return is_private or (is_ignored_file(name) and name not in _STARTER_DOTFILES)


def copy_files(files: dict[str, Path], destination: Path) -> None:
    """Copy `files` to their keys under `destination`. Raises `FileExistsError` if one exists.

    Permissions are not copied, because the installed package may be read-only.
    """
    for name, source in files.items():
        (destination / name).parent.mkdir(parents=True, exist_ok=True)
        with (destination / name).open("xb") as file:
            file.write(source.read_bytes())
