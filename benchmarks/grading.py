"""Time `eigenbook grades` on submissions that answer every question of the book."""

import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.common.environment import Environment
from benchmarks.common.report import Result
from eigenbook.book.directives.exercise import Exercise
from eigenbook.book.model import Book
from eigenbook.book.quizzes.keys import ChoiceKey
from eigenbook.book.quizzes.model import Quiz
from eigenbook.grading.submission import FORMAT


def _generate_attempt(quiz: Quiz, rng: random.Random) -> dict[str, Any]:
    variant = rng.randrange(len(quiz.variants))
    key = quiz.variants[variant].key
    response: list[str] | str
    if isinstance(key, ChoiceKey):
        response = list(key.right) if rng.random() < 0.5 else [rng.choice(key.options)]
    else:
        values = rng.choice([key.right, key.right, *key.distractors]).values
        error = rng.gauss(0, 1) if rng.random() < 0.25 else 0
        response = ", ".join(f"{value + error:.4g}" for value in values)
    return {"variant": variant, "response": response, "correct": True, "at": rng.getrandbits(40)}


def _write_submissions(book: Book, directory: Path, student_count: int, *, is_named: bool) -> None:
    rng = random.Random(student_count)
    chapters = book.editions[book.settings.languages[0]].chapters
    for student_index in range(student_count):
        records: list[tuple[str, str, object]] = []
        for chapter in chapters:
            for quiz in chapter.get_blocks(Quiz):
                attempts = {
                    "first": _generate_attempt(quiz, rng),
                    "last": _generate_attempt(quiz, rng),
                }
                answer = {"fingerprint": quiz.fingerprint, "tries": 2, **attempts}
                records.append(("answer", quiz.label, answer))
            records += [
                ("code", exercise.label, exercise.solution)
                for exercise in chapter.get_blocks(Exercise)
            ]
        submission = {
            "format": FORMAT,
            "version": 1,
            "book": book.settings.id,
            "name": f"Student {student_index}" if is_named else "",
            "exported": "2030-03-01T09:00:00.000Z",
            "records": [
                {"kind": kind, "id": label, "at": 1, "value": value}
                for kind, label, value in records
            ],
        }
        (directory / f"{student_index}.json").write_text(json.dumps(submission, indent=1))


def _measure_grading(book: Book, directory: Path, output_directory: Path) -> tuple[float, float]:
    """Return the seconds of one run, and the peak megabytes of its largest process."""
    arguments = ["grades", str(directory), str(book.search_path.root), "-o", str(output_directory)]
    start_time = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "eigenbook", *arguments],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return time.perf_counter() - start_time, usage.ru_maxrss / 1000


def run_benchmark(environment: Environment) -> Iterator[Result]:
    for student_count, is_named in ((10, True), (1000, True), (10_000, True), (10_000, False)):
        directory = environment.create_temporary_directory()
        output_directory = environment.create_temporary_directory()
        _write_submissions(environment.book, directory, student_count, is_named=is_named)
        run_count = environment.run_count if student_count <= 1000 else 1
        runs = [
            _measure_grading(environment.book, directory, output_directory)
            for _ in range(run_count)
        ]
        seconds, peak_megabytes = map(median, zip(*runs, strict=True))
        megabytes = sum(path.stat().st_size for path in directory.iterdir()) / 1e6
        name = f"grading {student_count:,} {'named' if is_named else 'unnamed'} submissions"
        note = f"the whole command; {megabytes:.1f} MB of files; peak {peak_megabytes:.0f} MB"
        yield Result(name, seconds, "s", note=note)
