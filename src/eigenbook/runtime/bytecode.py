"""Compile Python with Pyodide under Node, since bytecode is specific to the Python version."""

import pickle
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from eigenbook.runtime.archive import LIBRARY_DIRECTORY, Files
from eigenbook.toolchain.cache import compute_digest
from eigenbook.toolchain.node import get_node_modules, run_node

PYODIDE_SOURCE_DIRECTORY = Path(__file__).with_name("pyodide")
_NODE_SCRIPT = Path(__file__).with_suffix(".cjs")
_JOB_SCRIPT = PYODIDE_SOURCE_DIRECTORY / "compile_job.py"


def compute_cache_key(*paths: Path) -> str:
    """Return a digest of the files at `paths`, the compiler's sources and Pyodide's version."""
    compiler_paths = [
        Path(__file__),
        Path(__file__).with_name("archive.py"),
        _NODE_SCRIPT,
        _JOB_SCRIPT,
        get_node_modules() / "pyodide" / "package.json",
    ]
    return compute_digest(*map(Path.read_bytes, [*compiler_paths, *paths]))


class CompiledFiles(NamedTuple):
    all_files: Files  # every input file, with each `.py` replaced by its `.pyc`
    stripped_stages: list[Files]  # what Pyodide imports at start, then what each probe adds


def compile_files(
    files: Mapping[str, bytes],
    *,
    probes: Sequence[str] = (),
    overrides: Mapping[str, bytes] = frozendict(),
) -> CompiledFiles:
    """Compile `files`, and trace the imports of each piece of code in `probes`.

    The traced modules are compiled a second time, without docstrings or line numbers. For the
    trace and that stripped copy, `overrides` replaces files by path.
    """
    job = {
        "library_directory": LIBRARY_DIRECTORY,
        "files": dict(files),
        "probes": list(probes),
        "overrides": dict(overrides),
    }
    with tempfile.TemporaryDirectory() as temporary_directory:
        job_path = Path(temporary_directory) / "job"
        job_path.write_bytes(pickle.dumps(job))
        run_node(_NODE_SCRIPT, str(_JOB_SCRIPT), str(job_path))
        return CompiledFiles(*pickle.loads(job_path.read_bytes()))
