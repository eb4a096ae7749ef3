"""Run the checks of a bundled exercise on a mutated solution."""

from eigenbook.cells.exercise import check_answer
from eigenbook.resources import BUNDLE_ROOT

EXERCISE_DIRECTORY = BUNDLE_ROOT / "content" / "exercises"


def check_mutated_solution(exercise, original, replacement):
    """Replace `original` with `replacement` in the solution of `exercise`, and run its checks.

    Return the mistake key or the error, or None if the checks pass.
    """
    solutions = {
        path.parent.name: path.read_text(encoding="utf-8")
        for path in EXERCISE_DIRECTORY.glob("*/__init__.py")
    }
    assert original in solutions[exercise]
    checks = (EXERCISE_DIRECTORY / exercise / "checks.py").read_text(encoding="utf-8")
    code = solutions[exercise].replace(original, replacement)
    result = check_answer(code, checks, solutions, {}, lambda _: None)
    return result.get("key") or result.get("error")
