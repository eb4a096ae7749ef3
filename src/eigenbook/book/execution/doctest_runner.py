"""Run doctest examples inside a worker."""

import doctest
from collections.abc import Callable
from types import TracebackType
from typing import Any, override

import numpy as np

_DEFAULT_PRINT_OPTIONS: Any = np.get_printoptions()

_namespace: dict[str, Any] = {}


class _RecordingRunner(doctest.DocTestRunner):
    def __init__(self) -> None:
        super().__init__(verbose=False, optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
        self.messages: list[tuple[int, str]] = []

    @override
    def report_failure(
        self,
        out: Callable[[str], object],
        test: doctest.DocTest,
        example: doctest.Example,
        got: str,
    ) -> None:
        message = f"the doctest shows {example.want.strip()!r}, but Python gives {got.strip()!r}"
        self.messages.append((example.lineno, message))

    @override
    def report_unexpected_exception(
        self,
        out: Callable[[str], object],
        test: doctest.DocTest,
        example: doctest.Example,
        exc_info: tuple[type[BaseException], BaseException, TracebackType],
    ) -> None:
        message = f"the doctest raises {exc_info[0].__name__}: {exc_info[1]}"
        self.messages.append((example.lineno, message))


def run_examples(name: str, examples: list[doctest.Example], reset: bool) -> list[tuple[int, str]]:
    """Run `examples`, and return the line offset and the message of each failure.

    The namespace and NumPy's print options carry over from the previous call, unless `reset`.
    """
    if reset:
        _namespace.clear()
        _namespace["__name__"] = "__main__"
        np.set_printoptions(**_DEFAULT_PRINT_OPTIONS)
    test = doctest.DocTest(examples, {}, name, None, None, None)
    test.globs = _namespace  # the constructor would copy it
    runner = _RecordingRunner()
    runner.run(test, clear_globs=False)
    return runner.messages
