"""The review page: progress by chapter, missed questions, written answers and the progress file."""

from collections.abc import Iterator

from eigenbook.book.model import Book
from eigenbook.book.outline import build_outline, list_chapters_with_cover
from eigenbook.book.quizzes.model import get_scored_quizzes
from eigenbook.book.written_problems import WrittenProblem
from eigenbook.site.pages import Page

_ITEM_KINDS = ("questions", "goals", "exercises")


def create_pages(book: Book) -> Iterator[Page]:
    for language, edition in book.editions.items():
        outline = build_outline(edition)
        messages = edition.labels["progress"]
        context = {
            "practice": outline,
            "kinds": [kind for kind in _ITEM_KINDS if any(chapter[kind] for chapter in outline)],
            "questions": [
                (chapter, quiz)
                for chapter in list_chapters_with_cover(edition)
                for quiz in get_scored_quizzes(chapter)
            ],
            "written_problems": [
                (chapter, problem)
                for chapter in list_chapters_with_cover(edition)
                for problem in chapter.get_blocks(WrittenProblem)
            ],
        }
        yield Page(
            language,
            "review",
            messages["title"],
            "pages/review.html",
            context=context,
            summary=messages["summary"],
        )
