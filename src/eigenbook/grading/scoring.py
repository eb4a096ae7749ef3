"""Sum a class's results by student and by question."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from eigenbook.book.model import Chapter, Edition
from eigenbook.book.outline import list_chapters_with_cover
from eigenbook.book.quizzes.model import Quiz
from eigenbook.grading.duplicates import EvaluatedFile
from eigenbook.grading.evaluation import QuestionResult, StudentWork, WrongAnswer
from eigenbook.grading.submission import MAX_NAME_LENGTH, Submission
from eigenbook.grading.warnings import FileWarning


@dataclass
class QuestionStatistics:
    """The class's results on one question. Each count is a number of students."""

    quiz: Quiz
    chapter: Chapter
    answered_count: int = 0
    first_correct_count: int = 0
    earned_count: int = 0
    wrong_answers: Counter[WrongAnswer] = field(default_factory=Counter)  # first or last attempt

    @property
    def first_correct_rate(self) -> float:
        return self.first_correct_count / self.answered_count

    def add_result(self, result: QuestionResult) -> None:
        first, last = result.first, result.last
        self.answered_count += 1
        self.first_correct_count += result.is_first_correct
        self.earned_count += result.is_earned
        if first.wrong_answer:
            self.wrong_answers[first.wrong_answer] += 1
        if last.wrong_answer and last.wrong_answer != first.wrong_answer:
            self.wrong_answers[last.wrong_answer] += 1


@dataclass(frozen=True)
class Student:
    submission: Submission
    work: StudentWork
    results: dict[str, QuestionResult]  # of the scored questions, by label, in the book's order

    @property
    def name(self) -> str:
        return self.submission.name or self.submission.file

    @property
    def score(self) -> int:
        return sum(result.is_earned for result in self.results.values())

    @property
    def first_correct_count(self) -> int:
        return sum(result.is_first_correct for result in self.results.values())


@dataclass(frozen=True)
class ClassGrades:
    questions: dict[str, QuestionStatistics]  # by label, including predictions
    students: list[Student]
    warnings: list[FileWarning]

    @property
    def scored_questions(self) -> list[QuestionStatistics]:
        return [question for question in self.questions.values() if not question.quiz.predict]


def grade_class(
    edition: Edition, roster: list[EvaluatedFile], warnings: list[FileWarning]
) -> ClassGrades:
    """Sum the results of `roster`. The result has `warnings`, and those about each file's work."""
    questions = {
        quiz.label: QuestionStatistics(quiz, chapter)
        for chapter in list_chapters_with_cover(edition)
        for quiz in chapter.get_blocks(Quiz)
    }
    students, warnings = [], list(warnings)
    for submission, _, work in roster:
        results = {}
        for label, question in questions.items():
            if result := work.results.get(label):
                question.add_result(result)
                if not question.quiz.predict:
                    results[label] = result
        students.append(Student(submission, work, results))
        warnings += _find_warnings(students[-1])
    return ClassGrades(questions, students, sorted(warnings))


def _find_warnings(student: Student) -> Iterator[FileWarning]:
    file, work = student.submission.file, student.work
    labels_by_reason = {
        "other_edition": set(work.outdated_labels),
        "unverified": student.results.keys() & work.unverified_labels,
        "rejected": student.results.keys() & work.rejected_labels,
    }
    for reason, labels in labels_by_reason.items():
        if labels:
            yield FileWarning(file, reason, ", ".join(sorted(labels)))
    if student.submission.is_name_truncated:
        yield FileWarning(file, "long_name", str(MAX_NAME_LENGTH))
    if work.is_text_truncated:
        yield FileWarning(file, "long_text")
