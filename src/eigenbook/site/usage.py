"""Determine which optional parts of the engine a book uses, so that its site holds only those."""

from dataclasses import dataclass

from eigenbook.book.directives.cell import Cell
from eigenbook.book.directives.exercise import Exercise
from eigenbook.book.directives.simulator import SimulatorBlock
from eigenbook.book.model import Book
from eigenbook.book.written_problems import WrittenProblem
from eigenbook.site.pages.lab import has_lab


@dataclass(frozen=True)
class Usage:
    python: bool  # the runtime and the code editor
    lab: bool  # the lab's Python, script and styles
    written_problems: bool  # the formula preview


def detect_usage(book: Book) -> Usage:
    """Return the parts that the published chapters, or the book's own scripts, use."""
    scripts = book.search_path.find_files("static/js").values()
    own_directory = book.search_path.root / "static"
    own_scripts = [path.read_bytes() for path in scripts if path.is_relative_to(own_directory)]
    python_clients = [script for script in own_scripts if b"python/client.js" in script]
    uses_lab = has_lab(book) or any(b'"lab"' in s or b"'lab'" in s for s in python_clients)
    chapters = (*edition.all_chapters for edition in book.editions.values())
    blocks = [*chapter.blocks for chapter in chapters]
    has_python_blocks = any(isinstance(block, Cell | Exercise | SimulatorBlock) for block in blocks)
    return Usage(
        python=has_python_blocks or uses_lab or bool(python_clients),
        lab=uses_lab,
        written_problems=any(isinstance(block, WrittenProblem) for block in blocks),
    )
