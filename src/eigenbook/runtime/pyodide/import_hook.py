"""The worker's Python side: resolves call targets, and downloads modules and data on demand."""

import json
import lzma
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any

from eigenbook import datasets

type Download = Callable[[str, int], Any]  # (site path, byte count) -> Uint8Array, or None
type Extract = Callable[[bytes], None]  # writes an archive's files to the library directory


def resolve_target(target: str) -> object:
    """Return the object that `target`, of the form `module:name`, refers to."""
    module_name, _, attribute = target.partition(":")
    return getattr(import_module(module_name), attribute)


def to_bytes(array: Any) -> bytes:
    """Copy the JavaScript ArrayBuffer or typed array `array`."""
    return bytes(array.to_bytes())


class CatalogFinder:
    """The last finder on `sys.meta_path`. It downloads the files that `catalog.json` lists."""

    def __init__(self, download: Download, extract: Extract) -> None:
        self._download, self._extract = download, extract
        catalog = json.loads(Path(__file__).with_name("catalog.json").read_bytes())
        self._data_entries = catalog["data"]
        self._module_entries = {
            name: entry for entry, names in catalog["modules"] for name in names
        }

    def _read_entry(self, entry: dict[str, Any]) -> bytes:
        compressed = self._download(entry["path"], entry["bytes"])
        if compressed is None:
            raise ConnectionError(f"could not download {entry['path']}")
        return lzma.decompress(to_bytes(compressed))

    def read_data(self, path: str) -> bytes:
        """Download the data file `path`. Raises FileNotFoundError if it is not in the catalog."""
        if path not in self._data_entries:
            raise FileNotFoundError(path)
        return self._read_entry(self._data_entries[path])

    def find_spec(self, name: str, path: Sequence[str] | None, _: Any = None) -> ModuleSpec | None:
        if name not in self._module_entries:
            return None
        self._extract(self._read_entry(self._module_entries[name]))
        sys.path_importer_cache.clear()
        return PathFinder.find_spec(name, path)


def install_finder(download: Download, extract: Extract) -> None:
    """Make `import` and `datasets.load` download what was not part of the start-up archives."""
    finder = CatalogFinder(download, extract)
    sys.meta_path.append(finder)
    datasets.read_with(finder.read_data)
