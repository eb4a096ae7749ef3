"""Load one of the book's data sets: `datasets.load("wine").X`."""

import json
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from eigenbook.array_types import Array


class Dataset(NamedTuple):
    X: Array  # (n, d), read-only; rows with a missing measurement are left out
    columns: list[str]
    labels: NDArray[np.str_]  # (n,) the group of each row; empty strings if there are no groups


def _read_pca_book_dataset(path: str) -> bytes:
    """The reader outside a build and a browser. Its imports exist only on the build side."""
    from eigenbook.dataset_compiler import compile_dataset
    from eigenbook.resources import BUNDLE_ROOT

    return compile_dataset(BUNDLE_ROOT / "content" / "data", path)


_read_dataset: Callable[[str], bytes] = _read_pca_book_dataset


def read_with(read_dataset: Callable[[str], bytes]) -> None:
    """Make `load` call `read_dataset(path)`, where `path` is relative to `content/data/`.

    It returns the output of `compile_dataset`, or raises `FileNotFoundError`.
    """
    global _read_dataset
    _read_dataset = read_dataset
    load.cache_clear()


def get_csv_path(name: str) -> str:
    """Return the path under `content/data/` of the data set `name`."""
    directory, _, stem = name.partition("/")
    return f"{directory}/{stem or directory}.csv"


@cache
def load(name: str) -> Dataset:
    """Load `content/data/NAME/NAME.csv`, or `DIRECTORY/FILE.csv` for the name `DIRECTORY/FILE`.

    A `columns.json` in the directory may name a `label` column and columns to `ignore`.
    """
    path = get_csv_path(name)
    try:
        header_line, _, numbers = _read_dataset(path).partition(b"\n")
    except FileNotFoundError as error:
        hint = "".join(getattr(error, "__notes__", ()))
        message = f'this book has no data set "{name}" (content/data/{path}){hint}'
        raise LookupError(message) from None
    header = json.loads(header_line)
    X = np.fromstring(numbers, sep=" ").reshape(-1, len(header["columns"]))
    X.flags.writeable = False
    return Dataset(X, header["columns"], np.array(header["labels"] or [""] * len(X), dtype=str))
