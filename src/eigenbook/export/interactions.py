"""Describe the scored questions of a SCORM package, which it reports as `cmi.interactions`."""

from typing import Any

from eigenbook.book.quizzes.keys import NumberKey
from eigenbook.book.quizzes.model import Quiz, QuizVariant


def describe_interaction(quiz: Quiz) -> dict[str, Any]:
    """Return the label of `quiz`, and what `static/js/scorm/interactions.js` needs per variant."""
    return {"label": quiz.label, "variants": [_describe_variant(item) for item in quiz.variants]}


def _describe_variant(variant: QuizVariant) -> dict[str, Any]:
    """Return the correct response, and for a choice question the ids in the author's order."""
    key = variant.key
    if not isinstance(key, NumberKey):
        return {"options": key.options, "correct": key.right}
    cells = [f"{value:.6g}" for value in key.right.values]
    column_count = key.shape[-1] if key.shape else 1
    rows = (cells[start : start + column_count] for start in range(0, len(cells), column_count))
    return {"correct": "; ".join(", ".join(row) for row in rows)}
