"""Replaces `numpy.random` for simulators: imports what `default_rng` needs, and the rest lazily."""

from importlib import import_module
from typing import Any

from numpy.random import _generator
from numpy.random._generator import Generator
from numpy.random._pcg64 import PCG64, PCG64DXSM  # noqa: F401
from numpy.random.bit_generator import BitGenerator, SeedSequence  # noqa: F401


def default_rng(seed: Any = None) -> Generator:
    # NumPy's version tests whether `seed` is a RandomState, which loads four more libraries.
    if isinstance(seed, int | list | tuple | SeedSequence | None) or hasattr(seed, "__array__"):
        return Generator(PCG64(seed))
    return _generator.default_rng(seed)


def __getattr__(name: str) -> object:
    if name.startswith("_") and name != "__all__":
        raise AttributeError(f"module 'numpy.random' has no attribute {name!r}")
    return getattr(import_module("numpy.random._original"), name)
