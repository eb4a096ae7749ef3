"""The archive format, which the worker can extract before Python has started.

An archive is a 4-byte little-endian length, a JSON index of that length with one `[path, size]`
for each file, and the files' contents in the same order.
"""

import json
import lzma
from collections.abc import Mapping

from eigenbook.runtime.wheels import PYTHON_VERSION

type Files = dict[str, bytes]  # contents by path relative to LIBRARY_DIRECTORY

LIBRARY_DIRECTORY = f"/lib/python{PYTHON_VERSION}"
SITE_PACKAGES = "site-packages/"


def create_archive(files: Mapping[str, bytes]) -> bytes:
    paths = sorted(files)
    index = json.dumps([[path, len(files[path])] for path in paths], separators=(",", ":"))
    contents = [files[path] for path in paths]
    return b"".join([len(index).to_bytes(4, "little"), index.encode(), *contents])


def compress_xz(data: bytes) -> bytes:
    """Compress `data` with xz, whose output for these files is a quarter smaller than gzip's.

    The checksum is CRC-32, because the worker's decoder supports no other.
    """
    lzma2_filter = {"id": lzma.FILTER_LZMA2, "preset": 6, "pb": 0}
    return lzma.compress(data, check=lzma.CHECK_CRC32, filters=[lzma2_filter])


def get_module_name(path: str) -> str:
    """Return the module at `path`, e.g. `numpy.fft` for `site-packages/numpy/fft/__init__.pyc`."""
    stem = path.removeprefix(SITE_PACKAGES).partition(".")[0]
    return stem.removesuffix("/__init__").replace("/", ".")
