"""Render a class's grades as one self-contained HTML page."""

import re
from base64 import b64encode
from collections.abc import Iterator
from itertools import batched
from mimetypes import guess_file_type
from statistics import median
from urllib.parse import unquote

from eigenbook.book.model import Book, Edition
from eigenbook.book.outline import list_chapters_with_cover
from eigenbook.book.written_problems import WrittenPart, WrittenProblem
from eigenbook.grading.scoring import ClassGrades
from eigenbook.site.templating import TemplateRenderer

_SHARED_STYLESHEETS = ("00-tokens.css", "33-figures.css")
_IMAGE_SOURCE = re.compile(r' src="\.\./(assets/files/[^"]+)"')
_HARDEST_QUESTION_COUNT = 5
_PIECES_PER_CHUNK = 10_000


def render_report(book: Book, edition: Edition, grades: ClassGrades) -> Iterator[bytes]:
    """Yield the page in chunks, since that of a large class has a million table rows."""
    answered = [question for question in grades.scored_questions if question.answered_count]
    by_difficulty = sorted(answered, key=lambda question: question.first_correct_rate)
    stylesheets = book.search_path.find_files("static/css")
    pieces = TemplateRenderer(book.search_path).generate(
        "teaching/report.html",
        title=book.settings.title[edition.language],
        language=edition.language,
        labels=edition.labels,
        styles="".join(stylesheets[name].read_text("utf-8-sig") for name in _SHARED_STYLESHEETS),
        grades=grades,
        warnings=[(warning.file, warning.format_message(edition)) for warning in grades.warnings],
        median=median([student.score for student in grades.students]),
        written_parts=_index_written_parts(edition),
        numbers={label: question.quiz.number for label, question in grades.questions.items()},
        hardest=by_difficulty[:_HARDEST_QUESTION_COUNT],
    )
    for chunk in batched(pieces, _PIECES_PER_CHUNK, strict=False):
        yield _embed_images("".join(chunk), book.assets).encode(errors="replace")


def _index_written_parts(edition: Edition) -> dict[str, tuple[WrittenProblem, WrittenPart]]:
    """Return the parts of the written problems by record id, in reading order."""
    chapters = list_chapters_with_cover(edition)
    problems = (*chapter.get_blocks(WrittenProblem) for chapter in chapters)
    return {part.record_id: (problem, part) for problem in problems for part in problem.parts}


def _embed_images(html: str, assets: dict[str, bytes]) -> str:
    """Replace each `src` in `html` that refers to one of `assets` with a data URL.

    A student's text cannot match the pattern, because its quotation marks are escaped.
    """

    def embed_image(match: re.Match[str]) -> str:
        path = unquote(match[1])
        if path not in assets:
            return match[0]
        media_type = guess_file_type(path)[0] or ""
        return f' src="data:{media_type};base64,{b64encode(assets[path]).decode()}"'

    return _IMAGE_SOURCE.sub(embed_image, html)
