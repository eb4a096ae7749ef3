"""The book's starters provide every name that the wording of their exercises asks for."""

import ast
import re

import pytest

from eigenbook.cells.exercise import check_answer
from eigenbook.resources import BUNDLE_ROOT
from support.exercise_mutation import EXERCISE_DIRECTORY

SOLUTIONS = {
    path.parent.name: path.read_text("utf-8") for path in EXERCISE_DIRECTORY.glob("*/__init__.py")
}
# The wording of this exercise mentions `pca` only to describe an argument.
MENTIONED_BUT_UNUSED = {"encode_decode": {"pca"}}


def list_functions(source):
    return {node.name for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)}


def read_starter(name):
    return (EXERCISE_DIRECTORY / name / "starter.py").read_text("utf-8")


def check_code(name, code, answers=()):
    checks = (EXERCISE_DIRECTORY / name / "checks.py").read_text("utf-8")
    return check_answer(code, checks, SOLUTIONS, dict(answers), lambda _: None, name)


def remove_exercise_imports(source):
    return re.sub(r"(?m)^from exercises\..*\n", "", source)


@pytest.mark.parametrize("language", ["en", "ko"])
@pytest.mark.parametrize("name", sorted(SOLUTIONS))
def test_starter_binds_every_function_in_wording_and_solution(name, language):
    chapters = "".join(
        path.read_text("utf-8") for path in (BUNDLE_ROOT / "content" / language).glob("*.md")
    )
    (wording,) = re.findall(rf"(?ms)^:label: exr-{name.replace('_', '-')}$(.*?)^::::$", chapters)
    book_functions = {*list_functions(source) for source in SOLUTIONS.values()}
    used_names = {
        *re.findall(r"`(\w+)", wording),
        *(node.id for node in ast.walk(ast.parse(SOLUTIONS[name])) if isinstance(node, ast.Name)),
    }
    starter = read_starter(name)
    imported = {node.name for node in ast.walk(ast.parse(starter)) if isinstance(node, ast.alias)}
    expected = (used_names & book_functions) - MENTIONED_BUT_UNUSED.get(name, set())
    assert expected >= list_functions(starter)
    assert expected <= imported | list_functions(starter)


@pytest.mark.parametrize("name", sorted(SOLUTIONS))
def test_solution_passes_without_its_exercise_imports(name):
    assert check_code(name, remove_exercise_imports(SOLUTIONS[name]))["status"] == "ok"


def test_implicit_import_uses_student_answer_only_when_name_is_used():
    answers = {"center": "def center(X):\n    return X - X.mean(0)"}
    result = check_code("covariance", remove_exercise_imports(SOLUTIONS["covariance"]), answers)
    assert (result["status"], result["imported_answers"]) == ("ok", ["center"])
    code = "import numpy as np\ndef covariance(X):\n    return np.atleast_2d(np.cov(X.T))"
    assert check_code("covariance", code, answers)["imported_answers"] == []


def test_implicit_import_works_inside_imported_answer():
    answers = {"pca": remove_exercise_imports(SOLUTIONS["pca"])}
    assert check_code("whiten", SOLUTIONS["whiten"], answers)["status"] == "ok"


def test_name_error_is_raised_when_solution_does_not_import_name():
    result = check_code("covariance", "def covariance(X):\n    return whiten(X)")
    assert result["error"].startswith("NameError: name 'whiten' is not defined")
