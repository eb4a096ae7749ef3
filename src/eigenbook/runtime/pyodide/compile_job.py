"""The part of `eigenbook.runtime.bytecode` that runs in Pyodide.

Every module that this file imports at top level is counted as needed at start-up.
"""

import ast
import marshal
import sys
from importlib.util import MAGIC_NUMBER
from pathlib import Path

DocumentedNode = ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef


def get_imported_paths(library_directory: str) -> set[str]:
    """Return the files of the modules imported so far, relative to `library_directory`."""
    specs = [getattr(module, "__spec__", None) for module in list(sys.modules.values())]
    origins = [spec.origin for spec in specs if spec and spec.has_location]
    return {origin.split(".zip/")[-1].removeprefix(f"{library_directory}/") for origin in origins}


def parse_and_strip(source: bytes) -> ast.Module:
    """Parse `source`, and remove its line numbers and docstrings.

    A class gets the docstring "-", because `dataclass` is slow to generate a missing one.
    Docstrings with `${fields}` are kept, because NumPy substitutes them and checks the result.
    """
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if hasattr(node, "lineno"):
            vars(node).update(lineno=1, end_lineno=1, col_offset=0, end_col_offset=0)
        if isinstance(node, DocumentedNode):
            match node.body:
                case [ast.Expr(ast.Constant(str(text)) as docstring), *_] if "${" not in text:
                    docstring.value = "-" if isinstance(node, ast.ClassDef) else None
    return tree


def compile_sources(
    library_directory: str, files: dict[str, bytes], *, strip: bool
) -> dict[str, bytes]:
    """Return `files` with each `.py` replaced by its `.pyc`."""
    compiled_files = {}
    for path, content in files.items():
        if path.endswith(".py"):
            source = parse_and_strip(content) if strip else content
            code = compile(source, f"{library_directory}/{path}", "exec", dont_inherit=True)
            compiled_files[f"{path}c"] = MAGIC_NUMBER + bytes(12) + marshal.dumps(code)
        else:
            compiled_files[path] = content
    return compiled_files


def trace_imports(
    library_directory: str, files: dict[str, bytes], probes: list[str]
) -> list[set[str]]:
    """Install the packages in `files`, and return all imported paths after each of `probes`."""
    for path, content in files.items():
        if path.startswith("site-packages/"):
            Path(library_directory, path).parent.mkdir(parents=True, exist_ok=True)
            Path(library_directory, path).write_bytes(content)
    sys.path_importer_cache.clear()
    stages = []
    for probe in probes:
        exec(probe, {})
        stages.append(get_imported_paths(library_directory))
    return stages


def main() -> None:
    startup_paths = get_imported_paths(library_directory="")
    import pickle

    job_path = Path("/tmp/job")
    job = pickle.loads(job_path.read_bytes())
    library_directory, probes = job["library_directory"], job["probes"]
    files = job["files"] | job["overrides"]
    stages = [startup_paths, *trace_imports(library_directory, files, probes)] if probes else []
    all_files = compile_sources(library_directory, job["files"], strip=False)
    stripped_stages = [
        compile_sources(
            library_directory,
            {path: files[path] for path in sorted(paths - previous_paths)},
            strip=True,
        )
        for previous_paths, paths in zip([set(), *stages], stages, strict=False)
    ]
    job_path.write_bytes(pickle.dumps((all_files, stripped_stages)))


if __name__ == "__main__":
    main()
