"""Evaluate progress records in Node, with the same code as the book's pages."""

import json
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from string import ascii_uppercase
from typing import Any, NamedTuple

from eigenbook.book.model import Edition
from eigenbook.book.outline import build_outline
from eigenbook.book.quizzes.grader import run_theme_script
from eigenbook.book.quizzes.model import Quiz
from eigenbook.book.quizzes.variants import format_value

MAX_TEXT_LENGTH = 20_000  # of one cell's code or one written answer, in the report
MAX_TOTAL_TEXT_LENGTH = 500_000  # of all of one student's code and written answers

_SCRIPT = Path(__file__).with_name("evaluate.mjs")
_MAX_DISPLAY_LENGTH = 80  # of a typed response or a label
_UNKNOWN_RESPONSE = "?"

type RecordSpan = tuple[int, int]  # the offset and length of a file's records in the input file


class WrongAnswer(NamedTuple):
    """One row of a question's table in the report. Variants share the row of a distractor."""

    text: str  # the options' letters, or the numbers; empty for a numeric distractor
    distractor_ids: tuple[str, ...]


class GradedAttempt(NamedTuple):
    correct: bool
    is_after_reveal: bool
    text: str  # the options' letters, or the typed response
    wrong_answer: WrongAnswer | None


class QuestionResult(NamedTuple):
    first: GradedAttempt
    last: GradedAttempt
    attempt_count: int
    is_earned: bool

    @property
    def is_first_correct(self) -> bool:
        return self.first.correct and not self.first.is_after_reveal


class WrittenAnswer(NamedTuple):
    text: str
    rating: str  # the student's own; empty if there is none
    is_after_reveal: bool


@dataclass(frozen=True)
class StudentWork:
    """What the records of one file, or of one student's files together, amount to."""

    results: dict[str, QuestionResult]  # by label, including predictions
    goals: set[str]
    passed_exercises: set[str]
    code: dict[str, str]  # by label
    written_answers: dict[str, WrittenAnswer]  # by record id
    is_text_truncated: bool
    start_times: dict[str, int]  # by "KIND ID": when it was first answered, or last saved
    outdated_labels: list[str]  # of answers to questions that are removed or have a new key
    unverified_labels: list[str]  # of points that rest on the file's grade, not on its response
    rejected_labels: list[str]  # of points in the file that its responses do not earn
    match_count: int  # of the answers, goals and exercises, those that are in the book
    item_count: int


class RecordEvaluator:
    """Collects records in a file, so that a large class is never in memory as JSON."""

    def __init__(self, edition: Edition, temporary_directory: Path) -> None:
        self._edition = edition
        quizzes = (*chapter.get_blocks(Quiz) for chapter in edition.all_chapters)
        self._quizzes = {quiz.label: quiz for quiz in quizzes}
        self._input_path = temporary_directory / "records"
        self._output_path = temporary_directory / "results"

    def add_records(self, records_json: bytes) -> RecordSpan:
        with self._input_path.open("ab") as file:
            span = file.tell(), len(records_json)
            file.write(records_json)
        return span

    def evaluate_groups(self, groups: Sequence[Sequence[RecordSpan]]) -> list[StudentWork | None]:
        """Return the merged work of each group, or `None` if it has an invalid record."""
        if not groups:
            return []
        request = {
            "outline": build_outline(self._edition),
            "keys": {
                label: [variant.key_json for variant in quiz.variants]
                for label, quiz in self._quizzes.items()
            },
            "v1Fingerprints": {label: quiz.fingerprint for label, quiz in self._quizzes.items()},
            "input": str(self._input_path),
            "output": str(self._output_path),
            "groups": groups,
        }
        run_theme_script(_SCRIPT, json.dumps(request))
        return list(self._read_output())

    def _read_output(self) -> Iterator[StudentWork | None]:
        attempts: list[GradedAttempt] = []

        @cache
        def create_result(first: int, last: int, count: int, is_earned: bool) -> QuestionResult:
            return QuestionResult(attempts[first], attempts[last], count, is_earned)

        with self._output_path.open("rb") as lines:
            for output in map(json.loads, lines):
                if output is None:
                    yield None
                    continue
                attempts += (_format_attempt(self._quizzes, row) for row in output["attempts"])
                answers = output["answers"].items()
                results = {sys.intern(label): create_result(*row) for label, row in answers}
                yield _create_work(results, output)


def _create_work(results: dict[str, QuestionResult], output: dict[str, Any]) -> StudentWork:
    values: dict[str, dict[str, Any]] = {"goal": {}, "exercise": {}, "code": {}, "written": {}}
    for kind, record_id, value in output["others"]:
        values[kind][record_id] = value
    passing_code = {
        label: value["code"]
        for label, value in values["exercise"].items()
        if isinstance(value, dict) and isinstance(value.get("code"), str)
    }
    limiter = _TextLimiter()
    written_answers = {
        limiter.truncate(record_id): WrittenAnswer(
            limiter.truncate(value["text"]), value["rating"] or "", value["revealed"]
        )
        for record_id, value in values["written"].items()
    }
    code = {
        limiter.truncate(label): limiter.truncate(text)
        for label, text in (values["code"] | passing_code).items()
    }
    return StudentWork(
        results=results,
        goals=set(values["goal"]),
        passed_exercises=set(values["exercise"]),
        code=code,
        written_answers=written_answers,
        is_text_truncated=limiter.has_truncated,
        start_times={sys.intern(key): time for key, time in output["startTimes"]},
        outdated_labels=output["outdated"],
        unverified_labels=output["unverified"],
        rejected_labels=output["rejected"],
        match_count=output["matchCount"],
        item_count=output["itemCount"],
    )


class _TextLimiter:
    """Limits the length of each text of one student, and of all together."""

    def __init__(self) -> None:
        self._remaining_length = MAX_TOTAL_TEXT_LENGTH
        self.has_truncated = False

    def truncate(self, text: str) -> str:
        length = min(len(text), MAX_TEXT_LENGTH, self._remaining_length)
        self._remaining_length -= length
        self.has_truncated |= length < len(text)
        return text if length == len(text) else f"{text[:length]}…"


def _format_attempt(quizzes: dict[str, Quiz], row: list[Any]) -> GradedAttempt:
    label, variant_index, response, correct, is_after_reveal, distractor_ids, values, error = row
    variants = quizzes[label].variants
    variant = variants[variant_index] if variant_index < len(variants) else variants[0]
    if isinstance(response, str):
        text = response[:_MAX_DISPLAY_LENGTH] or _UNKNOWN_RESPONSE
        row_text = "" if distractor_ids else ", ".join(format_value(float(x)) for x in values)
    else:
        indices = [index for index, answer in enumerate(variant.answers) if answer.id in response]
        letters = [*map(_format_option_letter, indices)]
        if len(indices) < len(response):  # an option has been reworded
            letters.append(_UNKNOWN_RESPONSE)
        text = row_text = " ".join(letters)
    wrong_answer = WrongAnswer(row_text[:_MAX_DISPLAY_LENGTH], tuple(distractor_ids))
    return GradedAttempt(correct, is_after_reveal, text, None if correct or error else wrong_answer)


def _format_option_letter(index: int) -> str:
    return ascii_uppercase[index] if index < len(ascii_uppercase) else str(index + 1)
