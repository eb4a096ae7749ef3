"""Reject a known wrong value that its key accepts. All chapters are checked in one batch."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from eigenbook.book.markdown.context import ChapterContext
from eigenbook.book.quizzes.grader import grade_responses
from eigenbook.book.quizzes.keys import NumberKey
from eigenbook.book.quizzes.syntax import QuizBody
from eigenbook.errors import Diagnostic, Diagnostics


@dataclass
class _DistractorChecks:
    # Each is a key, a distractor as a response, and the error to report if the key accepts it.
    items: list[tuple[NumberKey, str, Diagnostic]] = field(default_factory=list)


def queue_distractor_checks(context: ChapterContext, body: QuizBody, key: NumberKey) -> None:
    """Register the distractors of `key`, which was built from `body`, for validation."""
    correct_text = next(entry.head.text for entry in body.entries if entry.is_correct)
    heads = (entry.head for entry in body.entries if not entry.is_correct)
    subject = "a multiple of the right answer" if key.up_to_scale else "the right answer"
    for head, target in zip(heads, key.distractors, strict=True):
        message = (
            f"the known wrong value {head.text} is within the tolerance "
            f"of {subject}, {correct_text}"
        )
        check = key, " ".join(map(repr, target.values)), Diagnostic(head.location, message)
        context.get_state(_DistractorChecks).items.append(check)


def validate_distractors(contexts: Iterable[ChapterContext], diagnostics: Diagnostics) -> None:
    """Add an error to `diagnostics` for the first accepted value of each `!=` line."""
    checks = [*context.get_state(_DistractorChecks).items for context in contexts]
    grades = grade_responses(((key, response) for key, response, _ in checks), use_cache=True)
    reported_locations = set()
    for (_, _, diagnostic), grade in zip(checks, grades, strict=True):
        if grade.correct and diagnostic.location not in reported_locations:
            reported_locations.add(diagnostic.location)
            diagnostics.items.append(diagnostic)
