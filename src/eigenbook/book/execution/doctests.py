"""Run a book's `pycon` fences as doctests."""

import doctest
from collections.abc import Iterator, Sequence
from contextlib import closing

from eigenbook.book.execution import worker
from eigenbook.book.execution.fingerprints import DataSnapshot, take_data_snapshot
from eigenbook.book.model import Book, Doctest
from eigenbook.book.source import Source
from eigenbook.errors import Diagnostic, Location


def run_doctests(book: Book) -> list[Diagnostic]:
    """Run each chapter's doctests in one namespace. Those that editions share run once."""
    chapter_slugs = {
        tuple(block.source for block in chapter.get_blocks(Doctest)): chapter.slug
        for edition in book.editions.values()
        for chapter in edition.all_chapters
    }
    data = take_data_snapshot(book.search_path)
    diagnostics: set[Diagnostic] = set()
    aborted_slugs = set()  # a translation would only repeat the timeout
    with closing(worker.Worker()) as doctest_worker:
        for sources, slug in chapter_slugs.items():
            if slug not in aborted_slugs:
                for diagnostic, aborted in _run_chapter(doctest_worker, data, sources):
                    diagnostics.add(diagnostic)
                    if aborted:
                        aborted_slugs.add(slug)
    return sorted(diagnostics)


def _run_chapter(
    doctest_worker: worker.Worker, data: DataSnapshot, sources: Sequence[Source]
) -> Iterator[tuple[Diagnostic, bool]]:
    """Yield each failure, and whether it was a timeout or a crash, which aborts the chapter."""
    example_locations: dict[str, Location] = {}  # by the filename that doctest compiles it under
    for source in sources:
        try:
            examples = doctest.DocTestParser().get_examples(source.text, "the doctest")
        except ValueError as error:
            yield Diagnostic(source.location, str(error)), False
            continue
        name = str(source.location)
        arguments = {"name": name, "examples": examples, "reset": not example_locations}
        for index, example in enumerate(examples):
            example_locations[f"<doctest {name}[{index}]>"] = source.get_line_location(
                example.lineno
            )
        try:
            failures = doctest_worker.call(
                f"{__package__}.doctest_runner:run_examples", data, arguments, worker.TIMEOUT_S
            )
        except worker.ExecutionError as error:
            location = error.find_location(example_locations) or source.location
            yield Diagnostic(location, f"the doctest {error}"), True
            return
        for line_offset, message in failures:
            yield Diagnostic(source.get_line_location(line_offset), message), False
