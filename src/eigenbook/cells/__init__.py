"""Live cells and code exercises: the runner for both the build and the browser, and checks."""

from eigenbook.cells.checks import Mistake, array, close, function, parts, same_axes, table

__all__ = ["Mistake", "array", "close", "function", "parts", "same_axes", "table"]
