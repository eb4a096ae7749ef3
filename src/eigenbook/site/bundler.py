"""Bundle and minify scripts and styles with esbuild."""

import json
import logging
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from eigenbook.errors import BookError, Diagnostic, Location
from eigenbook.toolchain.cache import compute_digest, get_cached_bytes
from eigenbook.toolchain.node import GRAMMAR_COMPILER, get_node_modules, run_node

logger = logging.getLogger(__name__)

_SCRIPT = Path(__file__).with_name("bundle.cjs")


@dataclass(frozen=True)
class Bundles:
    outputs: dict[str, str]  # the text of "main.js", "style.css" and each file of `js/entries/`
    packages: list[str]  # the npm packages whose code the outputs contain


def bundle_sources(paths: Mapping[str, Path]) -> Bundles:
    """Bundle `paths`, whose keys are names under `static/`. Raise `BookError` on a syntax error."""
    sources = {name: path.read_bytes() for name, path in paths.items()}

    def run_bundler() -> bytes:
        logger.info("Bundling scripts and styles")
        with tempfile.TemporaryDirectory() as directory:
            for name, content in sources.items():
                Path(directory, name).parent.mkdir(parents=True, exist_ok=True)
                Path(directory, name).write_bytes(content)
            return run_node(_SCRIPT, str(Path(directory).resolve())).encode()

    toolchain_id = get_node_modules().parent.name
    scripts = (path.read_bytes() for path in (_SCRIPT, GRAMMAR_COMPILER))
    key = compute_digest(toolchain_id, *scripts, *sources, *sources.values())
    result = json.loads(get_cached_bytes("bundles", key, run_bundler))
    if result["errors"]:
        raise BookError(
            Diagnostic(Location(f"static/{error['file']}", error["line"]), error["text"])
            for error in result["errors"]
        )
    return Bundles(dict(sorted(result["outputs"].items())), sorted(set(result["packages"])))
