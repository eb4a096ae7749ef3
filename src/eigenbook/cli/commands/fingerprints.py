"""Record the questions' present wording, so that version 1 progress survives a rewording."""

import json
from argparse import ArgumentParser, Namespace

from eigenbook.cli.arguments import add_book_argument, resolve_book_root
lazy from eigenbook.book.loader import load_book
lazy from eigenbook.book.outline import collect_v1_fingerprints
lazy from eigenbook.book.quizzes.former_fingerprints import FINGERPRINTS_PATH


def configure_parser(parser: ArgumentParser) -> None:
    add_book_argument(parser)


def run_command(arguments: Namespace) -> None:
    root = resolve_book_root(arguments.book)
    book = load_book(root)
    entries = collect_v1_fingerprints(book.editions[book.settings.languages[0]])
    lines = [f"  {json.dumps(label)}: {json.dumps(entries[label])}" for label in sorted(entries)]
    path = root / FINGERPRINTS_PATH
    # Earlier entries cannot be computed again, so a failed write must not truncate the file.
    temporary_path = path.with_name(f".{path.name}.tmp")
    temporary_path.write_text("{\n" + ",\n".join(lines) + "\n}\n", newline="\n")
    temporary_path.replace(path)
    print(f"Wrote {path}. Questions: {len(entries)}.")
