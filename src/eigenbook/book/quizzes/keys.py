"""Answer keys. `static/js/quiz/grade.js` grades a response against their JSON form."""

from collections.abc import Sequence
from dataclasses import dataclass

type QuizResponse = str | Sequence[str]  # the typed text, or the ids of the selected options


@dataclass(frozen=True)
class ChoiceKey:
    options: tuple[str, ...]  # ids of all options
    right: tuple[str, ...]  # ids of the correct options


@dataclass(frozen=True)
class NumericTarget:
    values: tuple[float, ...]  # in row-major order
    tolerance: float
    is_relative: bool = False  # whether `tolerance` is a fraction of each value


@dataclass(frozen=True)
class NumberKey:
    shape: tuple[int, ...]  # () for a number, (d,) for a vector, (rows, columns) for a matrix
    right: NumericTarget
    distractors: tuple[NumericTarget, ...] = ()  # the id of each is its index
    up_to_sign: bool = False  # of the number, of the vector, or of each column of the matrix
    up_to_scale: bool = False  # of the vector, or of each column of the matrix
    unit: str = ""  # of the values; a response may end in it


type Key = ChoiceKey | NumberKey
