"""Find the data sets that a piece of Python or Markdown can load, without running it."""

import ast
import re
import warnings
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from eigenbook.datasets import get_csv_path

# Group 1 is a whole name if group 2 matches, and otherwise the start of one.
_LOAD_CALL = re.compile(r"""\bdatasets\.load\(\s*f?["']([^"'{%\n]+)(["']\s*\))?""")
# The start of a name whose rest is formatted into it: "runs/", "runs/{}" or "runs/day-%d".
_NAME_PREFIX = re.compile(r"[^/{%]+/(?:$|[^{%]*(?=[{%]))")


class _Reference(NamedTuple):
    text: str
    is_complete: bool  # false if the rest of the name is computed at run time


def find_datasets_in_text(text: str, paths: Collection[str]) -> set[str]:
    """Return the `paths`, under `content/data/`, that a `datasets.load("…` in `text` names."""
    references = [_Reference(match[1], bool(match[2])) for match in _LOAD_CALL.finditer(text)]
    return {*_match_paths(reference, paths) for reference in set(references)}


def find_datasets_in_code(
    sources: tuple[str, ...], paths: Collection[str], *, default: Collection[str] = ()
) -> set[str]:
    """Return the `paths` that Python `sources`, which share one namespace, can load.

    A name that is computed at run time matches every data set that the code's strings name. If
    they name none, it matches the paths in `default`.
    """
    references, strings = _analyze_code(sources)
    matches = {*find_datasets_in_text(string, paths) for string in strings}
    for reference in references:
        if reference.text:
            matches |= _match_paths(reference, paths)
        else:
            named_paths = {get_csv_path(string) for string in strings} & {*paths}
            # A directory without a main file can only be named in order to load its other files.
            other_strings = {string for string in strings if get_csv_path(string) not in paths}
            named_paths |= {path for path in paths if path.partition("/")[0] in other_strings}
            prefixes = tuple(
                match[0] for string in strings if (match := _NAME_PREFIX.match(string))
            )
            named_paths |= {path for path in paths if path.startswith(prefixes)}
            matches |= named_paths or {*default}
    return matches


def _match_paths(reference: _Reference, paths: Collection[str]) -> set[str]:
    if reference.is_complete:
        return {get_csv_path(reference.text)} & {*paths}
    return {path for path in paths if path.startswith(reference.text)}


@lru_cache(maxsize=512)
def _analyze_code(sources: tuple[str, ...]) -> tuple[frozenset[_Reference], frozenset[str]]:
    """Return a reference for each use of `datasets.load` in `sources`, and their strings."""
    if not any("datasets" in source for source in sources):
        return frozenset(), frozenset()
    nodes = [*_walk_source(source) for source in sources]
    module_names, function_names = {"datasets"}, set()
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                if prefix + alias.name == "eigenbook.datasets" and alias.asname:
                    module_names.add(alias.asname)
                elif prefix + alias.name in ("eigenbook.datasets.load", "eigenbook.datasets.*"):
                    function_names.add(alias.asname or "load")

    def is_load_function(node: ast.AST) -> bool:
        match node:
            case ast.Attribute(ast.Name(name) | ast.Attribute(attr=name), "load"):
                return name in module_names
            case ast.Name(name):
                return name in function_names
        return False

    calls: dict[ast.AST, ast.Call] = {
        node.func: node for node in nodes if isinstance(node, ast.Call)
    }
    references = (_read_argument(calls.get(node)) for node in nodes if is_load_function(node))
    constants = (node.value for node in nodes if isinstance(node, ast.Constant))
    return frozenset(references), frozenset(c for c in constants if isinstance(c, str))


def _walk_source(source: str) -> Iterator[ast.AST]:
    """Yield the nodes of `source`. A cell may hold a deliberate syntax error, and has none."""
    with suppress(SyntaxError, RecursionError):
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
        yield from ast.walk(tree)


def _read_argument(call: ast.Call | None) -> _Reference:
    """Return what is constant of the name that `call` passes."""
    arguments = [*call.args, *(keyword.value for keyword in call.keywords)] if call else []
    match arguments:
        case [ast.Constant(str(text))]:
            return _Reference(text, is_complete=True)
        case [ast.JoinedStr([ast.Constant(str(text)), *_])] | [
            ast.BinOp(ast.Constant(str(text)), ast.Add())
        ]:
            return _Reference(text, is_complete=False)
    return _Reference("", is_complete=False)
