"""Run an answer to a code exercise against the exercise's checks."""

import ast
import builtins
from collections.abc import Callable, Mapping
from types import ModuleType
from typing import Any

from eigenbook.cells.output import OutputCallback, OutputWriter, capture_output
from eigenbook.cells.runner import Namespace, RunResult, execute_code, run_captured

ANSWER_FILENAME = "<your code>"
CHECKS_FILENAME = "checks.py"

_PACKAGE_NAME = "exercises"


def format_module_name(exercise: str) -> str:
    """Return the module name of `exercise`, which is also its solution's traceback filename."""
    return f"{_PACKAGE_NAME}.{exercise}"


class _Builtins(dict[str, object]):
    """A module's built-in names. `resolve_name` returns any other name, or raises `KeyError`."""

    def __init__(self, resolve_name: Callable[[str], object]) -> None:
        super().__init__(vars(builtins))
        self._resolve_name = resolve_name

    def __missing__(self, name: str) -> object:
        return self._resolve_name(name)


def _find_exercise_imports(source: str) -> dict[str, tuple[str, str]]:
    """Map each name that `from exercises.X import Y` binds in `source` to `(X, Y)`."""
    return {
        alias.asname or alias.name: (node.module.partition(".")[2], alias.name)
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.ImportFrom) and node.module
        if node.module.startswith(f"{_PACKAGE_NAME}.")
        for alias in node.names
    }


class _ExerciseImporter:
    """Provides the `exercises` package from source strings, without using `sys.modules`.

    A module's source is the entry in `answers` if there is one, or else the one in `solutions`.
    """

    def __init__(self, solutions: Mapping[str, str], answers: Mapping[str, str]) -> None:
        self._solutions, self._answers = solutions, answers
        self._package = ModuleType(_PACKAGE_NAME)
        vars(self._package)["__getattr__"] = self._load_exercise

    def list_imported_answers(self) -> list[str]:
        return [name for name in vars(self._package) if name in self._answers]

    def create_namespace(self, name: str, exercise: str = "") -> Namespace:
        """Return the globals of a module `name` whose imports go through this importer.

        In an answer to `exercise`, the names that its solution imports from other exercises are
        imported on first use. Saved code that began from a starter without them still runs.
        """

        def resolve_name(missing_name: str) -> object:
            imports = _find_exercise_imports(self._solutions.get(exercise, ""))
            module_name, attribute = imports[missing_name]
            module_builtins[missing_name] = getattr(getattr(self._package, module_name), attribute)
            return module_builtins[missing_name]

        module_builtins = _Builtins(resolve_name)
        module_builtins["__import__"] = self._import_module
        return {"__name__": name, "__builtins__": module_builtins}

    def _import_module(self, name: str, *arguments: Any, **options: Any) -> ModuleType:
        package, _, exercise = name.partition(".")
        if package != _PACKAGE_NAME:
            return __import__(name, *arguments, **options)
        if exercise and exercise not in self._solutions:
            raise ImportError(f"No module named {name!r}")
        from_list = arguments[2] if len(arguments) > 2 else options.get("fromlist")
        return getattr(self._package, exercise) if exercise and from_list else self._package

    def _load_exercise(self, exercise: str) -> ModuleType:
        if exercise not in self._solutions:
            raise AttributeError(f"module {_PACKAGE_NAME!r} has no attribute {exercise!r}")
        module = ModuleType(format_module_name(exercise))
        vars(module).update(self.create_namespace(module.__name__, exercise))
        setattr(self._package, exercise, module)
        with capture_output(lambda _: None):
            if exercise in self._answers:
                execute_code(self._answers[exercise], f"<your {exercise}>", vars(module))
            else:
                exec(compile(self._solutions[exercise], module.__name__, "exec"), vars(module))
        return module


def check_answer(
    code: str,
    checks: str,
    solutions: Mapping[str, str],
    answers: Mapping[str, str],
    on_output: OutputCallback,
    name: str = "",
) -> RunResult:
    """Run `code`, an answer to the exercise `name`, then `checks` on its namespace.

    The status is "ok" if it passes. `code` imports the student's earlier `answers` where they
    exist. `checks` always imports the book's `solutions`.
    """
    importer = _ExerciseImporter(solutions, answers)

    def run_checks(output: OutputWriter) -> None:
        student_namespace = importer.create_namespace("__main__", name)
        output.display_value(execute_code(code, ANSWER_FILENAME, student_namespace))
        checks_namespace = _ExerciseImporter(solutions, {}).create_namespace("checks")
        exec(compile(checks, CHECKS_FILENAME, "exec"), checks_namespace)
        checks_namespace["check"](student_namespace)

    result = run_captured(run_checks, ANSWER_FILENAME, on_output)
    result["imported_answers"] = importer.list_imported_answers()
    return result
