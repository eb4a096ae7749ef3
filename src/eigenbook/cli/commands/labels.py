"""Copy the interface labels into a book, to translate or reword them."""

from argparse import ArgumentParser, Namespace

from eigenbook.cli.arguments import add_book_argument, resolve_book_root
from eigenbook.errors import UserError
from eigenbook.resources import BUNDLE_ROOT
lazy from eigenbook.scaffold.labels import copy_interface_labels


def configure_parser(parser: ArgumentParser) -> None:
    parser.add_argument("language", metavar="LANGUAGE", help="a language code, such as fr or pt-BR")
    add_book_argument(parser)


def run_command(arguments: Namespace) -> None:
    root = resolve_book_root(arguments.book)
    if root == BUNDLE_ROOT:
        raise UserError("BOOK must be a book of your own. Create one with: eigenbook new DIR")
    result = copy_interface_labels(root, arguments.language)
    print(
        f"Files copied to {result.directory}: {result.copied_count}. "
        f"Existing files skipped: {result.skipped_count}."
    )
