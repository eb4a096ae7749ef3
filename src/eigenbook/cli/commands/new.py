"""Create a book in a new or empty directory."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from eigenbook.cli.shell import quote_path
lazy from eigenbook.scaffold.project import create_book


def configure_parser(parser: ArgumentParser) -> None:
    parser.add_argument("directory", metavar="DIR", type=Path, help="a new or empty directory")
    parser.add_argument("--full", action="store_true", help="copy the whole PCA book to edit")


def run_command(arguments: Namespace) -> None:
    create_book(arguments.directory, full=arguments.full)
    print(f"Created {arguments.directory}")
    if quoted_path := quote_path(arguments.directory):
        print(f"Next: eigenbook serve {quoted_path}")
    else:
        print("Next: change to that directory, and run eigenbook serve")
