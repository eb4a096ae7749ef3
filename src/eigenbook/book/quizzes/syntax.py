"""Split a quiz's body into its prompt, its key and its explanation, all still Markdown."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NoReturn

from eigenbook.book.source import Source
from eigenbook.errors import BookError, Diagnostic, Location

_CHOICE = re.compile(r"[-*+] +\[([ xX])\](?: +|$)(.*)")
_VALUE = re.compile(r"(!?=)(?![=>]) *([^$]*)")
_FENCE = re.compile(r"\s*(`{3,}|~{3,}|:{3,})(.*)")
_PART_OPENING = re.compile(r"(?:`{3,}|~{3,}|:{3,}) *\{quiz-part\}.*")
_DISPLAY_MATH_DELIMITER = re.compile(r"\$\$|(?<!\\)\\[\[\]]")


@dataclass(frozen=True)
class AnswerEntry:
    """An option, or an `=` or `!=` line, with the feedback quoted under it."""

    is_correct: bool
    head: Source
    feedback: Source


@dataclass(frozen=True)
class QuizBody:
    prompt: Source
    is_numeric: bool
    entries: list[AnswerEntry]
    explanation: Source


def raise_book_error(location: Location, message: str) -> NoReturn:
    raise BookError([Diagnostic(location, message)])


def split_stem(body: Source) -> tuple[Source, Source | None]:
    """Split `body` before its first `{quiz-part}`. The second element is `None` if it has none."""
    lines = body.text.split("\n")
    for i in _find_prose_lines(lines, include_openings=True):
        if _PART_OPENING.fullmatch(lines[i]):
            for j in _find_prose_lines(lines[:i]):
                if _CHOICE.fullmatch(lines[j]) or _VALUE.fullmatch(lines[j]):
                    message = "in a question with parts, each answer belongs in a {quiz-part}"
                    raise_book_error(body.get_line_location(j), message)
            return body.slice_lines(0, i), body.slice_lines(i)
    return body, None


def split_body(body: Source, directive_location: Location) -> QuizBody:
    """Parse `body`. Errors about the whole quiz are reported at `directive_location`."""
    lines = body.text.split("\n")
    starts = (
        i
        for i in _find_prose_lines(lines)
        if _CHOICE.fullmatch(lines[i]) or _VALUE.fullmatch(lines[i])
    )
    start = next(starts, None)
    if start is None:
        raise_book_error(
            directive_location,
            'the question has no right answer: add "- [x] …" options or a line "= 1.5"',
        )
    prompt = body.slice_lines(0, start)
    if not prompt.text.strip():
        raise_book_error(body.get_line_location(start), "the question must come before its answer")

    for i in _find_prose_lines(lines):
        if re.match(r"[-*+] *\[\] ", lines[i]):
            raise_book_error(
                body.get_line_location(i),
                'an option starts with "- [ ]" or "- [x]": put a space in the box',
            )

    pattern = _CHOICE if _CHOICE.fullmatch(lines[start]) else _VALUE
    entries, index = [], start
    while index < len(lines) and (match := pattern.fullmatch(lines[index])):
        end = index + 1
        while end < len(lines) and _is_continuation(lines[end], lines[end - 1], pattern is _VALUE):
            end += 1
        entries.append(
            _parse_entry(match, body.get_line_location(index), body.slice_lines(index + 1, end))
        )
        index = end

    if any(pattern.fullmatch(lines[index + i]) for i in _find_prose_lines(lines[index:])):
        raise_book_error(
            body.get_line_location(index),
            'this line interrupts the answers: indent it, or start it with ">"',
        )
    if not any(entry.is_correct for entry in entries):
        hint = 'add a line such as "= 1.5"' if pattern is _VALUE else 'mark one option "- [x]"'
        raise_book_error(directive_location, f"the question has no right answer: {hint}")
    return QuizBody(prompt, pattern is _VALUE, entries, body.slice_lines(index))


def _is_continuation(line: str, previous_line: str, is_numeric: bool) -> bool:
    """Return whether `line` continues the preceding entry."""
    if line.startswith(">"):
        return is_numeric or bool(previous_line.strip())
    return not line[:1].strip()


def _parse_entry(match: re.Match[str], location: Location, continuation: Source) -> AnswerEntry:
    lines = continuation.text.split("\n")
    quote_index = next((i for i, line in enumerate(lines) if line.lstrip()[:1] == ">"), len(lines))
    head = f"{match[2]}\n{continuation.slice_lines(0, quote_index).text}"
    feedback = "\n".join(re.sub(r"^\s*> ?", "", line) for line in lines[quote_index:])
    return AnswerEntry(
        is_correct=match[1] in ("x", "X", "="),
        head=Source(head.strip(), location),
        feedback=Source(feedback.strip(), continuation.get_line_location(quote_index)),
    )


def _find_prose_lines(lines: list[str], *, include_openings: bool = False) -> Iterator[int]:
    """Yield the index of each of `lines` that starts outside any fence or display formula.

    With `include_openings`, the lines that open a fence are yielded too.
    """
    fence, in_formula = "", False
    for i, line in enumerate(lines):
        marker = _FENCE.fullmatch(line)
        if fence:
            if marker and marker[1].startswith(fence) and not marker[2].strip():
                fence = ""
        elif marker and not in_formula:
            fence = marker[1]
            if include_openings:
                yield i
        else:
            if not in_formula:
                yield i
            in_formula ^= len(_DISPLAY_MATH_DELIMITER.findall(re.sub("`[^`]*`", "", line))) % 2 == 1
