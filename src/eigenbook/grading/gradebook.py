"""Render a class's grades as a CSV file with one row per student."""

from collections.abc import Iterator

from eigenbook.book.model import Edition
from eigenbook.book.outline import build_outline
from eigenbook.csv_writer import format_csv
from eigenbook.grading.scoring import ClassGrades

_COLUMNS = ("name", "score", "out_of", "percent", "first_try", "answered", "goals", "exercises")


def render_gradebook(edition: Edition, grades: ClassGrades) -> bytes:
    """Return the CSV file with a byte-order mark, which Excel needs to decode it as UTF-8."""
    return format_csv(_generate_rows(edition, grades)).encode("utf-8-sig", errors="replace")


def _generate_rows(edition: Edition, grades: ClassGrades) -> Iterator[list[object]]:
    headers = edition.labels["teaching"]["grades"]["columns"]
    outline = build_outline(edition)
    chapters = [chapter for chapter in outline if chapter["questions"]]
    labels = [question.quiz.label for question in grades.scored_questions]
    goals = {*chapter["goals"] for chapter in outline}
    exercises = {*chapter["exercises"] for chapter in outline}
    yield [
        *(headers[column] for column in _COLUMNS),
        *(f"{chapter['number']} {chapter['title']}".strip() for chapter in chapters),
        *labels,
        headers["file"],
    ]
    for student in grades.students:
        points = {label: int(result.is_earned) for label, result in student.results.items()}
        yield [
            student.name,
            student.score,
            len(labels),
            # An integer, because Excel misreads a decimal point in locales that use a comma.
            int(100 * student.score / len(labels) + 0.5) if labels else "",
            student.first_correct_count,
            len(points),
            len(student.work.goals & goals),
            len(student.work.passed_exercises & exercises),
            *(sum(points.get(label, 0) for label in chapter["questions"]) for chapter in chapters),
            *(points.get(label, "") for label in labels),
            student.submission.file,
        ]
