"""The model of a written problem: an `{exercise}` without `:code:`."""

from dataclasses import dataclass, field

from markupsafe import Markup

from eigenbook.book.model import Block


@dataclass(kw_only=True)
class WrittenPart:
    """The unit that a student answers and rates. A problem without `{part}` has exactly one."""

    record_id: str  # of the student's `written` record; the same in every language
    letter: str = ""  # "a", "b", …; empty if the problem has no `{part}`
    prompt: Markup = field(default_factory=Markup)  # the text of the `{part}`
    solution: Markup = field(default_factory=Markup)  # of this part alone


@dataclass(kw_only=True)
class WrittenProblem(Block):
    """`label` is the id of the element. `number` is empty with `:nonumber:`."""

    name: str  # such as "Exercise 3.2"
    title: Markup
    statement: Markup  # the text outside the parts, without hints and solutions
    parts: list[WrittenPart]
    solution: Markup = field(default_factory=Markup)  # of the whole problem


@dataclass(kw_only=True)
class Solution(Block):
    """A `{solution}`. `label` is its own label, which may be empty."""

    solved_label: str  # of the exercise or part that it solves
    name: str  # such as "Solution to Exercise 3.2"
