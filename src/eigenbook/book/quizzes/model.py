"""The data model of a parsed and validated quiz."""

from dataclasses import asdict, dataclass, field
from typing import Any

from markupsafe import Markup

from eigenbook.book.model import Block, Chapter
from eigenbook.book.quizzes.keys import Key, NumberKey
from eigenbook.book.quizzes.variants import format_value


@dataclass(frozen=True)
class QuizAnswer:
    """An option, or the correct value or a distractor of a numeric question."""

    id: str  # as in `Grade.distractor_ids`; equal in all languages
    right: bool
    html: Markup
    feedback: Markup
    aria_label: str = ""  # the plain text, if `html` contains a formula


@dataclass(frozen=True)
class QuizVariant:
    placeholders: dict[str, str]  # the value of each `{{name}}` placeholder
    prompt: Markup
    key: Key
    answers: tuple[QuizAnswer, ...]
    explanation: Markup
    stem: Markup = field(default_factory=Markup)  # the text that the parts of a question share

    @property
    def shape(self) -> tuple[int, ...] | None:
        """The shape of a numeric answer, or `None` for a question with options."""
        return self.key.shape if isinstance(self.key, NumberKey) else None

    @property
    def tolerance_text(self) -> str:
        """The tolerance of a numeric answer, such as "0.01" or "1%"."""
        assert isinstance(self.key, NumberKey)
        target = self.key.right
        if target.is_relative:
            return f"{format_value(target.tolerance * 100)}%"
        return format_value(target.tolerance)

    @property
    def key_json(self) -> dict[str, Any]:
        return asdict(self.key)


@dataclass(kw_only=True)
class Quiz(Block):
    """A question, or one part of a question of several parts."""

    fingerprint: str  # see `compute_fingerprint`; a translation has its original's
    predict: bool  # a prediction, which is not scored
    multiple: bool
    variants: tuple[QuizVariant, ...]  # at least one
    revision: str = ""  # answers that were saved under another revision do not count
    fixed_order: bool = False  # whether every reader sees the options in the author's order
    part_letter: str = ""  # "a", "b" and so on; empty for a question without parts


def get_scored_quizzes(chapter: Chapter) -> list[Quiz]:
    return [quiz for quiz in chapter.get_blocks(Quiz) if not quiz.predict]
