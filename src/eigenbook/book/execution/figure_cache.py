"""Figures that an author's script draws, cached by every input that they can depend on."""

import json
import pkgutil
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path

from markupsafe import Markup

from eigenbook.book.execution.fingerprints import (
    PACKAGE_DIRECTORY,
    compute_engine_digest,
    compute_files_digest,
    compute_library_digest,
    take_data_snapshot,
)
from eigenbook.book.execution.local_imports import find_identifiers, find_local_imports
from eigenbook.book.execution.script_runner import call_script
from eigenbook.book.search_path import SearchPath
from eigenbook.toolchain.cache import compute_digest, get_cached_bytes
from eigenbook.toolchain.node import get_node_modules

# In a cached SVG, the placeholder for the prefix that makes its ids unique on a page.
_ID_PLACEHOLDER = "zqfigureqz"


def render_figure(
    search_path: SearchPath, script: Path, labels: Mapping[str, str], id_seed: str
) -> Markup:
    """Return the inline SVG of `draw(labels)` in `script`. May raise `BookError`.

    The SVG's ids are derived from `id_seed`.
    """
    source_paths = find_local_imports(script)
    key = compute_digest(
        version("matplotlib"),
        _compute_code_digest(source_paths),
        _compute_input_digest(search_path),
        json.dumps(labels, default=str),
    )

    def draw_figure() -> bytes:
        svg: str = call_script(
            f"{__package__}.plotting:plot_figure",  # only the worker imports Matplotlib
            search_path,
            source_paths,
            key,
            labels=dict(labels),
            id_prefix=_ID_PLACEHOLDER,
            node_modules=get_node_modules(),
        )
        return svg.encode()

    svg = get_cached_bytes("figures", key, draw_figure).decode()
    return Markup(svg.replace(_ID_PLACEHOLDER, f"f{compute_digest(id_seed)[:6]}"))


@cache
def _find_build_module_names() -> set[str]:
    """Return names of which at least one occurs in any import from beyond `LIBRARY_PATTERNS`."""
    packages = {path.parent.name for path in PACKAGE_DIRECTORY.glob("*/__init__.py")}
    book_modules = {module.name for module in pkgutil.iter_modules([PACKAGE_DIRECTORY / "book"])}
    return {*packages, *book_modules, "validation"} - {"book", "palette", "cells", "lab", "sim"}


def _compute_code_digest(source_paths: Sequence[Path]) -> str:
    """Return a digest of `source_paths` and of the engine modules that they can import."""
    parts = [compute_library_digest(), *(compute_digest(p.read_bytes()) for p in source_paths)]
    if any(_find_build_module_names() & find_identifiers(path) for path in source_paths):
        parts.append(compute_engine_digest("**/*.py"))
    return compute_digest(*parts)


def _compute_input_digest(search_path: SearchPath) -> str:
    """Return a digest of the data sets, and of the files in content/figures other than scripts."""
    files = search_path.find_files("content/figures")
    other_files = {name: path for name, path in files.items() if path.suffix != ".py"}
    return compute_digest(take_data_snapshot(search_path).digest, compute_files_digest(other_files))
