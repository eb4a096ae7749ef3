"""Build an answer key from a quiz's entries, and reject a key that is invalid or ambiguous."""

import ast
import re
from collections.abc import Sequence

import numpy as np

from eigenbook.book.quizzes.fingerprint import compute_option_id, normalize_whitespace
from eigenbook.book.quizzes.keys import ChoiceKey, NumberKey, NumericTarget
from eigenbook.book.quizzes.syntax import AnswerEntry, QuizBody, raise_book_error
from eigenbook.book.source import Source

_SYNTAX_HINT = 'write "= 3.08 +- 0.01", "= [0.6, 0.8] +- 0.01" or "= [[4, 1], [1, 2]]"'


def build_choice_key(template: QuizBody, body: QuizBody) -> ChoiceKey:
    """Build the key of `body`, which is `template` with its placeholders filled.

    Option ids come from `template`, so they are equal in all variants.
    """
    if len(template.entries) < 2:
        raise_book_error(template.entries[0].head.location, "a question needs at least two options")
    seen_texts = set()
    for entry in body.entries:
        text = normalize_whitespace(entry.head)
        if not text or text in seen_texts:
            message = f'the option "{text}" appears twice' if text else "this option is empty"
            raise_book_error(entry.head.location, message)
        seen_texts.add(text)
    options = {compute_option_id(entry.head): entry.is_correct for entry in template.entries}
    correct_ids = (option_id for option_id, is_correct in options.items() if is_correct)
    return ChoiceKey(tuple(options), tuple(correct_ids))


def build_number_key(
    entries: Sequence[AnswerEntry], *, up_to_sign: bool, up_to_scale: bool, unit: str
) -> NumberKey:
    """Build a key from the one `=` entry and any `!=` entries (distractors) in `entries`."""
    correct_head, *extra_heads = [entry.head for entry in entries if entry.is_correct]
    if extra_heads:
        raise_book_error(
            extra_heads[0].location,
            'a question has one "=" line; a known wrong value starts with "!="',
        )
    shape, target = _parse_target(correct_head, NumericTarget((), 0.0))
    if target.is_relative and not any(target.values):
        raise_book_error(correct_head.location, "a tolerance in % needs a value other than zero")
    if up_to_scale:
        _validate_direction(correct_head, shape, target)
    distractors = []
    for head in (entry.head for entry in entries if not entry.is_correct):
        distractor_shape, distractor = _parse_target(head, target)
        if distractor_shape != shape:
            raise_book_error(
                head.location,
                f"this known wrong value has another shape, {distractor_shape}, "
                f"than the right answer, {shape}",
            )
        distractors.append(distractor)
    return NumberKey(shape, target, tuple(distractors), up_to_sign, up_to_scale, unit)


def _validate_direction(head: Source, shape: tuple[int, ...], target: NumericTarget) -> None:
    """Reject a `target` of which almost any response would be a multiple."""
    if not shape or shape[0] < 2:
        raise_book_error(head.location, '":up-to-scale:" needs a vector or a matrix of columns')
    magnitudes = np.abs(np.reshape(target.values, shape)).max(axis=0)
    if np.any(magnitudes <= target.tolerance * (magnitudes if target.is_relative else 1)):
        raise_book_error(
            head.location,
            'with ":up-to-scale:", the vector or each column needs an entry above the tolerance',
        )


def _parse_target(head: Source, default: NumericTarget) -> tuple[tuple[int, ...], NumericTarget]:
    """Parse `VALUE [+- TOLERANCE[%]]`. Return the value's shape and the target.

    If `head` states no tolerance, the target has that of `default`.
    """
    literal, *suffixes = re.split(r"\+/?-|±", head.text.replace("−", "-"), maxsplit=1)
    if "%" in literal:
        raise_book_error(
            head.location, f'leave the % sign out of "{literal.strip()}", and add ":unit: %"'
        )
    syntax_message = f'cannot read the value "{head.text}": {_SYNTAX_HINT}'
    tolerance, is_relative = default.tolerance, default.is_relative
    try:
        values = np.array(ast.literal_eval(literal.strip()), dtype=float)
        if suffixes:
            is_relative = suffixes[0].endswith("%")
            tolerance = float(suffixes[0].removesuffix("%")) / (100 if is_relative else 1)
    except ValueError, TypeError, SyntaxError, OverflowError:
        raise_book_error(head.location, syntax_message)
    has_bare_comma = values.ndim > 0 and literal.strip()[0] not in "[("
    if has_bare_comma or values.ndim > 2 or not values.size or not np.isfinite(values).all():
        raise_book_error(head.location, syntax_message)
    if not 0 <= tolerance < np.inf:
        raise_book_error(
            head.location,
            f"a tolerance must be zero or a positive number, not {suffixes[0].strip()}",
        )
    return values.shape, NumericTarget(tuple(values.ravel().tolist()), tolerance, is_relative)
