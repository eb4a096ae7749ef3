"""Grade a directory of submitted progress files, and write a gradebook and a report."""

import gc
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from eigenbook.cli.arguments import add_book_argument, resolve_book_root
from eigenbook.errors import UserError
lazy from eigenbook.book.loader import load_book
lazy from eigenbook.cli.language import get_edition
lazy from eigenbook.grading.gradebook import render_gradebook
lazy from eigenbook.grading.report import render_report
lazy from eigenbook.grading.roster import collect_roster
lazy from eigenbook.grading.scoring import grade_class
lazy from eigenbook.grading.writer import write_outputs


def configure_parser(parser: ArgumentParser) -> None:
    parser.add_argument(
        "directory", metavar="DIRECTORY", type=Path, help="directory of the students' files"
    )
    add_book_argument(parser)
    parser.add_argument(
        "-o",
        "--out",
        dest="output_directory",
        metavar="DIR",
        type=Path,
        default=Path("grades"),
        help="directory for gradebook.csv and report.html (default: grades/)",
    )
    parser.add_argument("--language", help="language of the output (default: the book's first)")


def run_command(arguments: Namespace) -> None:
    if not arguments.directory.is_dir():
        raise UserError(
            f"{arguments.directory} is not a directory: unpack or put the files into one"
        )
    # A large class allocates a million small objects that all stay live. Repeated garbage
    # collection passes over them would take a third of the grading time.
    gc.disable()
    try:
        _grade_directory(arguments)
    finally:
        gc.enable()


def _grade_directory(arguments: Namespace) -> None:
    book = load_book(resolve_book_root(arguments.book), translations=[arguments.language])
    edition = get_edition(book, arguments.language)

    gradebook_path = arguments.output_directory / "gradebook.csv"
    report_path = arguments.output_directory / "report.html"
    roster, warnings = collect_roster(
        arguments.directory, book, edition, {gradebook_path.resolve(), report_path.resolve()}
    )
    grades = grade_class(edition, roster, warnings)
    for warning in grades.warnings:
        line = f"{warning.file}: {warning.format_message(edition)}"
        print("".join(char if char.isprintable() else "?" for char in line), file=sys.stderr)
    if not grades.students:
        raise UserError(f'{arguments.directory} contains no progress file of "{book.settings.id}"')

    outputs = {
        gradebook_path.name: [render_gradebook(edition, grades)],
        report_path.name: render_report(book, edition, grades),
    }
    write_outputs(arguments.output_directory, outputs)
    print(f"Students graded: {len(grades.students)}. Wrote {gradebook_path} and {report_path}")
