"""Grade saved responses in one batch, with the JavaScript that grades them in the browser."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

from eigenbook.book.quizzes.keys import Key, QuizResponse
from eigenbook.resources import BUNDLE_ROOT
from eigenbook.toolchain.cache import (
    compute_digest,
    compute_file_digest,
    get_cached_bytes,
    get_cached_directory,
)
from eigenbook.toolchain.node import GRAMMAR_COMPILER, get_node_modules, run_node

_THEME_SCRIPTS = BUNDLE_ROOT / "static" / "js"
_BUNDLER = Path(__file__).with_name("bundle_script.cjs")
_GRADER = Path(__file__).with_name("grader.mjs")


@dataclass(frozen=True)
class Grade:
    correct: bool
    distractor_ids: tuple[str, ...] = ()  # the selected wrong options, or the matched wrong value
    values: tuple[float, ...] = ()  # the parsed numbers, in row-major order
    error: str = ""  # the error code, if the response cannot be graded


def grade_responses(
    pairs: Iterable[tuple[Key, QuizResponse]], *, use_cache: bool = False
) -> list[Grade]:
    """Return the grade of each (key, saved response) in `pairs`, from at most one Node process.

    With `use_cache`, the result of the batch is kept in the build cache. Students' responses do
    not belong there.
    """
    key_indexes: dict[Key, int] = {}
    case_indexes: dict[tuple[int, QuizResponse], int] = {}
    order = []
    for key, response in pairs:
        key_index = key_indexes.setdefault(key, len(key_indexes))
        case = key_index, response if isinstance(response, str) else tuple(response)
        order.append(case_indexes.setdefault(case, len(case_indexes)))
    if not order:
        return []
    request = json.dumps({"keys": list(map(asdict, key_indexes)), "cases": list(case_indexes)})

    def run_grader() -> bytes:
        return run_theme_script(_GRADER, request).encode()

    if use_cache:
        cache_key = compute_digest(_compute_script_digest(_GRADER), request)
        output = get_cached_bytes("grades", cache_key, run_grader)
    else:
        output = run_grader()
    grades = [
        Grade(correct, tuple(distractor_ids), tuple(values), error)
        for correct, distractor_ids, values, error in json.loads(output, parse_int=float)
    ]
    return [grades[index] for index in order]


def run_theme_script(entry: Path, stdin: str) -> str:
    """Run the ES module `entry` in Node and return its stdout.

    `entry` can import the theme's `quiz/` and `progress/` modules, as in "quiz/grade.js".
    """

    def write_bundle(directory: Path) -> None:
        source = run_node(_BUNDLER, str(entry), str(_THEME_SCRIPTS))
        (directory / "script.cjs").write_text(source)

    directory = get_cached_directory("scripts", _compute_script_digest(entry), write_bundle)
    return run_node(directory / "script.cjs", stdin=stdin)


def _compute_script_digest(entry: Path) -> str:
    modules = sorted([*_THEME_SCRIPTS.glob("quiz/*.*"), *_THEME_SCRIPTS.glob("progress/*.*")])
    digests = map(compute_file_digest, [entry, _BUNDLER, GRAMMAR_COMPILER, *modules])
    return compute_digest(get_node_modules().parent.name, *digests)
