"""The `eigenbook` command."""

import argparse
import ast
import io
import logging
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from importlib.metadata import version
from importlib.resources import files
from pkgutil import iter_modules

from eigenbook.cli import commands
lazy from eigenbook.errors import UserError

_EXIT_CODE_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line `arguments` (default: `sys.argv[1:]`), and return the exit code."""
    arguments = (sys.argv[1:] if arguments is None else arguments) or ["--help"]
    # A path may contain characters that the encoding of stdout cannot represent.
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.errors == "strict":
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        options = _create_parser(selected_command=arguments[0]).parse_args(arguments)
        with _log_to_stderr():
            options.run(options)
    except (UserError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return _EXIT_CODE_INTERRUPTED
    return 0


def _create_parser(selected_command: str) -> argparse.ArgumentParser:
    """Create a parser that lists every command, but import only `selected_command`."""
    parser = argparse.ArgumentParser(
        prog="eigenbook", description="Build an interactive textbook from Markdown and Python."
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {version('eigenbook')}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for _, name, _ in iter_modules(commands.__path__):
        summary = ast.get_docstring(ast.parse((files(commands) / f"{name}.py").read_bytes()))
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        if name == selected_command:
            command = import_module(f"{commands.__name__}.{name}")
            command.configure_parser(subparser)
            subparser.set_defaults(run=command.run_command)
    return parser


@contextmanager
def _log_to_stderr() -> Iterator[None]:
    """Write the engine's progress messages to the current `sys.stderr`."""
    logger, handler = logging.getLogger("eigenbook"), logging.StreamHandler(sys.stderr)
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    logger.propagate = False  # a root handler that a book's code adds would repeat each message
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(logging.NOTSET)
        logger.propagate = True
