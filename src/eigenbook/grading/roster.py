"""Read a directory of progress files into one entry per student."""

import tempfile
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path

from eigenbook.book.model import Book, Edition, Settings
from eigenbook.grading.duplicates import EvaluatedFile, find_copies, group_by_student
from eigenbook.grading.evaluation import RecordEvaluator
from eigenbook.grading.submission import SubmissionError, read_submission
from eigenbook.grading.warnings import FileWarning


def collect_roster(
    directory: Path, book: Book, edition: Edition, excluded_paths: Collection[Path] = ()
) -> tuple[list[EvaluatedFile], list[FileWarning]]:
    """Return each student's latest file under `directory`, with the work of all their files.

    The search is recursive, because an LMS download has one subdirectory per student.
    """
    warnings: list[FileWarning] = []
    with tempfile.TemporaryDirectory() as temporary_directory:
        evaluator = RecordEvaluator(edition, Path(temporary_directory))
        files = _evaluate_files(_find_files(directory, excluded_paths), evaluator, warnings)
        groups = group_by_student(list(_filter_by_book(files, book.settings, warnings)), warnings)
        spans = [[file.span for file in group] for group in groups if len(group) > 1]
        merged_work = iter(evaluator.evaluate_groups(spans))
    roster = [
        latest._replace(work=next(merged_work) or latest.work) if earlier else latest
        for latest, *earlier in groups
    ]
    warnings += [
        FileWarning(submission.file, "unnamed") for submission, *_ in roster if not submission.name
    ]
    return roster, [*warnings, *find_copies(roster)]


def _find_files(directory: Path, excluded_paths: Collection[Path]) -> Iterator[tuple[Path, str]]:
    directory = directory.resolve()
    for path in sorted(directory.rglob("*")):
        relative_path = path.relative_to(directory)
        is_hidden = any(part.startswith(".") for part in relative_path.parts)
        if path.is_file() and not is_hidden and path not in excluded_paths:
            yield path, relative_path.as_posix()


def _evaluate_files(
    paths: Iterator[tuple[Path, str]], evaluator: RecordEvaluator, warnings: list[FileWarning]
) -> list[EvaluatedFile]:
    """Evaluate each file alone. Append to `warnings` for each that is invalid."""
    submissions, spans = [], []
    for path, relative_path in paths:
        try:
            submission, records_json = read_submission(path, relative_path)
        except SubmissionError as error:
            warnings.append(FileWarning(relative_path, error.reason))
        else:
            submissions.append(submission)
            spans.append(evaluator.add_records(records_json))
    files = []
    results = evaluator.evaluate_groups([[span] for span in spans])
    for submission, span, work in zip(submissions, spans, results, strict=True):
        if work:
            files.append(EvaluatedFile(submission, span, work))
        else:
            warnings.append(FileWarning(submission.file, "damaged"))
    return files


def _filter_by_book(
    files: list[EvaluatedFile], settings: Settings, warnings: list[FileWarning]
) -> Iterator[EvaluatedFile]:
    """Yield the `files` of this book. Append to `warnings` for each that has another id.

    A book without an explicit id had another under an earlier title. Such an id qualifies if more
    than half of the items saved under it are in the book. The files of one id are counted
    together, so that a file with little work is recognised with the rest.
    """
    margins: Counter[str] = Counter()
    for submission, _, work in files:
        if not submission.has_explicit_id and not settings.has_explicit_id:
            margins[submission.book_id] += 2 * work.match_count - work.item_count
    for file in files:
        submission = file.submission
        if submission.book_id == settings.id:
            yield file
        elif margins[submission.book_id] > 0 and not submission.has_explicit_id:
            warnings.append(FileWarning(submission.file, "former_title", submission.book_id))
            yield file
        else:
            warnings.append(FileWarning(submission.file, "other_book"))
