"""Find the files that hold one student's work, in time linear in the number of records."""

from collections import defaultdict
from collections.abc import Iterator
from posixpath import dirname
from typing import NamedTuple

from eigenbook.grading.evaluation import RecordSpan, StudentWork
from eigenbook.grading.submission import Submission
from eigenbook.grading.warnings import FileWarning


class EvaluatedFile(NamedTuple):
    submission: Submission
    span: RecordSpan
    work: StudentWork


def group_by_student(
    files: list[EvaluatedFile], warnings: list[FileWarning]
) -> list[list[EvaluatedFile]]:
    """Return each student's files, the latest first. Append to `warnings` for each duplicate.

    Two students may have one name, so files with unrelated work stay separate. Without a name,
    only the subdirectory distinguishes students.
    """
    by_identity: dict[tuple[str, str], list[EvaluatedFile]] = defaultdict(list)
    for file in files:
        name = file.submission.name.casefold()
        by_identity[name, "" if name else dirname(file.submission.file)].append(file)
    return [*_group_by_origin(by_identity[key], warnings) for key in sorted(by_identity)]


def find_copies(files: list[EvaluatedFile]) -> Iterator[FileWarning]:
    """Warn of different students' `files` whose work started in the same millisecond."""
    by_origin: dict[tuple[bool, int, str], Submission] = {}
    for submission, _, work in files:
        if work.start_times:
            # Answers sort first, because the time of any other record changes when it is saved.
            origin = min(
                (not key.startswith("answer "), time, key) for key, time in work.start_times.items()
            )
            if (original := by_origin.setdefault(origin, submission)) is not submission:
                yield FileWarning(submission.file, "shared_origin", original.file)


def _group_by_origin(
    files: list[EvaluatedFile], warnings: list[FileWarning]
) -> list[list[EvaluatedFile]]:
    """Group `files`, which all have the same name, by the records that they share."""
    if len(files) == 1:
        return [files]
    groups: list[list[EvaluatedFile]] = []
    index = _OriginIndex()
    for file in sorted(files, key=_get_priority, reverse=True):
        submission = file.submission
        is_empty_namesake = groups and submission.name and not file.work.start_times
        group_index = 0 if is_empty_namesake else index.find_group(file)
        if group_index is not None:
            latest = groups[group_index][0].submission
            warnings.append(FileWarning(submission.file, "duplicate", latest.file))
            groups[group_index].append(file)
            continue
        if groups and submission.name:
            warnings.append(FileWarning(submission.file, "namesake", groups[0][0].submission.file))
        index.add_file(file, len(groups))
        groups.append([file])
    return groups


def _get_priority(file: EvaluatedFile) -> tuple[bool, float]:
    return bool(file.work.start_times), file.submission.exported_at.timestamp()


class _OriginIndex:
    """Maps a record to the first group that has a record of the same origin.

    Two records have one origin if their ids and start times are equal. Work resumed from an LMS
    has new times, so when both files have a learner hash, that replaces the time.
    """

    def __init__(self) -> None:
        # The keys are hashes, which take less memory than the tuples that they stand for.
        self._without_learner: dict[int, int] = {}
        self._with_learner: dict[int, int] = {}
        self._by_learner: dict[int, int] = {}

    def add_file(self, file: EvaluatedFile, group_index: int) -> None:
        learner = file.submission.learner_hash
        by_time = self._with_learner if learner else self._without_learner
        for key, time in file.work.start_times.items():
            by_time.setdefault(hash((key, time)), group_index)
            if learner:
                self._by_learner.setdefault(hash((key, learner)), group_index)

    def find_group(self, file: EvaluatedFile) -> int | None:
        learner = file.submission.learner_hash
        matches = []
        for key, time in file.work.start_times.items():
            matches.append(self._without_learner.get(hash((key, time))))
            if learner:
                matches.append(self._by_learner.get(hash((key, learner))))
            else:
                matches.append(self._with_learner.get(hash((key, time))))
        return min((match for match in matches if match is not None), default=None)
