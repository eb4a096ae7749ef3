"""The error hint for a resource that a book lacks and the bundled PCA book has."""

from pathlib import Path
from typing import Literal

from eigenbook.resources import BUNDLE_ROOT

type ResourceKind = Literal["simulator", "exercise", "figure", "variants", "dataset"]

# For each kind, glob patterns for the resource itself and for its label files.
_PATTERNS: dict[ResourceKind, tuple[str, ...]] = {
    "simulator": ("simulators/*.py", "content/labels/*/simulators/*.toml"),
    "exercise": ("content/exercises/*/", "content/labels/*/exercises/*.toml"),
    "figure": ("content/figures/*.py", "content/labels/*/figures/*.toml"),
    "variants": ("content/questions/*.py",),
    "dataset": ("content/data/*/",),
}


def describe_bundled_copy(kind: ResourceKind, name: str) -> str:
    """Return a suffix for an error message that lists the PCA book's files to copy for `name`.

    `name` has no directory or extension. The result is "" if the PCA book has no such resource.
    """
    resources, *label_files = (_find_paths(pattern, name) for pattern in _PATTERNS[kind])
    if not resources:
        return ""
    paths = ", ".join(
        path.relative_to(BUNDLE_ROOT).as_posix() + ("/" if path.is_dir() else "")
        for path in [*group for group in (resources, *label_files)]
    )
    return f". The PCA book has it: copy {paths} from {BUNDLE_ROOT} to the same paths in this book"


def _find_paths(pattern: str, name: str) -> list[Path]:
    """Return the bundled paths whose stem is `name`. Hyphens and underscores are equivalent."""
    stem = name.replace("_", "-")
    return sorted(path for path in BUNDLE_ROOT.glob(pattern) if path.stem.replace("_", "-") == stem)
