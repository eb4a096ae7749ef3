"""`{quiz}`: a question with options, or with a number, vector or matrix for an answer.

A question of several parts contains one `{quiz-part}` for each. Every part is a `Quiz` block.
"""

from collections.abc import Sequence
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from eigenbook.book.directives.registry import DirectiveCall, directive
from eigenbook.book.markdown.context import ChapterContext
from eigenbook.book.quizzes.fingerprint import compute_fingerprint
from eigenbook.book.quizzes.key_builder import build_choice_key, build_number_key
from eigenbook.book.quizzes.key_validation import queue_distractor_checks
from eigenbook.book.quizzes.keys import ChoiceKey, Key, NumberKey, NumericTarget
from eigenbook.book.quizzes.model import Quiz, QuizAnswer, QuizVariant
from eigenbook.book.quizzes.syntax import QuizBody, raise_book_error, split_body, split_stem
from eigenbook.book.quizzes.variants import (
    VariantValues,
    fill_source_placeholders,
    generate_variants,
)
from eigenbook.book.source import Source
from eigenbook.book.targets import LabelTarget

_CHOICE_OPTIONS = ("multiple", "fixed-order")
_NUMBER_OPTIONS = ("up-to-sign", "up-to-scale", "unit")
_PART_OPTIONS = ("label", "revision", *_CHOICE_OPTIONS, *_NUMBER_OPTIONS)


class _Part(NamedTuple):
    """A `{quiz-part}`, or the whole of a `{quiz}` that has none."""

    call: DirectiveCall
    label: str
    letter: str  # empty for a whole quiz


class _VariantSource(NamedTuple):
    """A variant with its placeholders filled, before its Markdown is rendered."""

    placeholders: dict[str, str]
    body: QuizBody
    key: Key


type _ParsedPart = tuple[str, list[_VariantSource]]  # the fingerprint and the variants


@directive("quiz", options=(*_PART_OPTIONS, "predict", "variants"))
def render_quiz(call: DirectiveCall) -> Markup:
    context = call.context
    number = context.assign_number("quiz", call.label, call.location)
    if not call.label:
        raise_book_error(
            call.location, 'a quiz needs a ":label:", under which readers\' answers are saved'
        )
    _reject_title(call)
    stem, parts_source = split_stem(call.body)
    parts = [_Part(call, call.label, "")]
    if parts_source:
        parts = _collect_parts(call, parts_source, number)

    originals = [
        original for part in parts if (original := context.get_original_block(Quiz, part.label))
    ]
    if len(originals) == len(parts):
        parsed_parts = [
            (original.fingerprint, [_parse_translation(part, v) for v in original.variants])
            for part, original in zip(parts, originals, strict=True)
        ]
    elif context.original and call.label in context.original.targets:
        # The original has an error or other parts. Both are reported elsewhere.
        return Markup()
    else:
        parsed_parts = _parse_originals(call, parts)

    stems = [
        context.render_markdown(fill_source_placeholders(stem, source.placeholders))
        if parts_source
        else Markup()
        for source in parsed_parts[0][1]
    ]
    blocks: list[Quiz] = []
    for part, (fingerprint, sources) in zip(parts, parsed_parts, strict=True):
        blocks.append(
            Quiz(
                location=part.call.location,
                label=part.label,
                number=number + part.letter,
                fingerprint=fingerprint,
                predict=originals[0].predict if originals else _parse_flag(call, "predict"),
                multiple=_parse_flag(part.call, "multiple")
                or sum(entry.is_correct for entry in sources[0].body.entries) > 1,
                variants=tuple(
                    _render_variant(context, source, stem_html)
                    for source, stem_html in zip(sources, stems, strict=True)
                ),
                revision=originals[len(blocks)].revision if originals else _get_revision(part),
                fixed_order=_parse_flag(part.call, "fixed-order"),
                part_letter=part.letter,
            )
        )
    if not parts_source:
        return context.add_block("quiz", blocks[0])
    for block in blocks:
        context.store_block(block)
    return context.render_template("quiz-group", label=call.label, number=number, parts=blocks)


@directive("quiz-part", options=_PART_OPTIONS)
def register_quiz_part(call: DirectiveCall) -> Markup:
    """Pass `call` to the enclosing quiz, which renders it once for each variant."""
    if not call.parent or "part_calls" not in call.parent.state:
        raise_book_error(call.location, "{quiz-part} belongs directly inside a {quiz}")
    call.parent.state["part_calls"].append(call)
    return Markup()


def _collect_parts(call: DirectiveCall, source: Source, number: str) -> list[_Part]:
    """Parse the `{quiz-part}` directives in `source`, and define their labels."""
    context = call.context
    call.state["part_calls"] = []
    other_html = context.render_markdown(source)
    part_calls: list[DirectiveCall] = call.state.pop("part_calls")
    if other_html.strip():
        raise_book_error(
            source.location, "only {quiz-part} may follow a part: move the other text above or in"
        )
    if len(part_calls) > len(ascii_lowercase):
        raise_book_error(call.location, f"a question has at most {len(ascii_lowercase)} parts")
    for name in (*_CHOICE_OPTIONS, *_NUMBER_OPTIONS):
        if name in call.options:
            raise_book_error(call.get_option_location(name), f'put ":{name}:" in a {{quiz-part}}')
    parts = []
    for letter, part_call in zip(ascii_lowercase, part_calls, strict=False):
        _reject_title(part_call)
        label = part_call.label or f"{call.label}.{letter}"
        if context.get_anchor(label) != label:
            message = f'the page\'s layout uses the name "{label}": choose another label'
            raise_book_error(part_call.location, message)
        context.define_label(label, LabelTarget(part_call.location, "quiz", number + letter, label))
        parts.append(_Part(part_call, label, letter))
    return parts


def _reject_title(call: DirectiveCall) -> None:
    if call.argument.text.strip():
        raise_book_error(call.location, "a quiz takes no title: put the question below the options")


def _parse_flag(call: DirectiveCall, name: str) -> bool:
    value = call.options.get(name, "false")
    if value not in ("", "true", "false"):
        raise_book_error(call.get_option_location(name), f'":{name}:" takes no value')
    return value != "false"


def _parse_text_option(call: DirectiveCall, name: str, example: str) -> str:
    value = call.options.get(name, "").strip()
    if name in call.options and not value:
        message = f'":{name}:" needs a value, as in ":{name}: {example}"'
        raise_book_error(call.get_option_location(name), message)
    return value


def _get_revision(part: _Part) -> str:
    """Return the revision of `part`, which includes that of its question."""
    calls = [part.call.parent, part.call] if part.letter else [part.call]
    return "/".join(_parse_text_option(c, "revision", "2") for c in calls if c).rstrip("/")


def _parse_originals(call: DirectiveCall, parts: Sequence[_Part]) -> list[_ParsedPart]:
    """Parse the `parts` of a quiz in the book's first language.

    A variant has rounded values, unless the rounding error exceeds the tolerance of some part.
    """
    templates = [split_body(part.call.body, part.call.location) for part in parts]

    def parse_variant(placeholders: dict[str, str]) -> list[_VariantSource]:
        sources = []
        for part, template in zip(parts, templates, strict=True):
            text = fill_source_placeholders(part.call.body, placeholders)
            body = split_body(text, part.call.location)
            sources.append(
                _VariantSource(placeholders, body, _build_key(part.call, template, body))
            )
        return sources

    samples = [VariantValues({}, {})]
    if "variants" in call.options:
        samples = generate_variants(
            call.context.search_path, call.options["variants"], call.get_option_location("variants")
        )
    rounded_variants = [parse_variant(sample.rounded) for sample in samples]
    variants = []
    for sample, rounded in zip(samples, rounded_variants, strict=True):
        exact = rounded if sample.exact == sample.rounded else parse_variant(sample.exact)
        is_precise = all(
            _is_rounding_tolerable(r.key, e.key) for r, e in zip(rounded, exact, strict=True)
        )
        variants.append(rounded if is_precise else exact)
        for _, body, key in variants[-1]:
            if isinstance(key, NumberKey):
                queue_distractor_checks(call.context, body, key)
    return [
        (
            compute_fingerprint(
                part.label,
                [variant[index].body for variant in rounded_variants],
                [variant[index].key for variant in rounded_variants],
            ),
            [variant[index] for variant in variants],
        )
        for index, part in enumerate(parts)
    ]


def _is_rounding_tolerable(rounded: Key, exact: Key) -> bool:
    """Return whether each value of `rounded` differs from that of `exact` within its tolerance."""
    if not isinstance(rounded, NumberKey) or not isinstance(exact, NumberKey):
        return True
    pairs = zip(
        (rounded.right, *rounded.distractors), (exact.right, *exact.distractors), strict=True
    )
    return all(
        np.allclose(
            exact_target.values,
            target.values,
            rtol=1e-12 + (target.tolerance if target.is_relative else 0),
            atol=0 if target.is_relative else target.tolerance,
        )
        for target, exact_target in pairs
    )


def _build_key(call: DirectiveCall, template: QuizBody, body: QuizBody) -> Key:
    for name in _CHOICE_OPTIONS if body.is_numeric else _NUMBER_OPTIONS:
        if call.options.get(name, "false") != "false":
            raise_book_error(
                call.get_option_location(name), f'":{name}:" does not fit this kind of answer'
            )
    if not body.is_numeric:
        return build_choice_key(template, body)
    return build_number_key(
        body.entries,
        up_to_sign=_parse_flag(call, "up-to-sign"),
        up_to_scale=_parse_flag(call, "up-to-scale"),
        unit=_parse_text_option(call, "unit", "%"),
    )


def _parse_translation(part: _Part, original: QuizVariant) -> _VariantSource:
    """Parse a translation of the variant `original`, and validate it against that key."""
    call = part.call
    body = split_body(fill_source_placeholders(call.body, original.placeholders), call.location)
    expected = [answer.right for answer in original.answers]
    is_numeric = isinstance(original.key, NumberKey)
    if body.is_numeric != is_numeric or [entry.is_correct for entry in body.entries] != expected:
        markers = ("!=", "=") if is_numeric else ("[ ]", "[x]")
        order = ", ".join(markers[is_correct] for is_correct in expected)
        raise_book_error(
            call.location, f'the answers of "{part.label}" must follow the original\'s: {order}'
        )
    repeats_key = is_numeric and any(entry.head.text for entry in body.entries)
    if repeats_key and _build_key(call, body, body) != original.key:
        raise_book_error(
            call.location,
            f'the key of "{part.label}" differs from the original\'s: write a bare "="',
        )
    return _VariantSource(original.placeholders, body, original.key)


def _render_variant(context: ChapterContext, source: _VariantSource, stem: Markup) -> QuizVariant:
    placeholders, body, key = source
    prompt = context.render_markdown(body.prompt)
    answers = []
    for index, entry in enumerate(body.entries):
        if isinstance(key, ChoiceKey):
            answer_id, content = key.options[index], entry.head
        else:
            answer_id, target = "right", key.right
            if not entry.is_correct:
                distractor_index = sum(not earlier.is_correct for earlier in body.entries[:index])
                answer_id, target = str(distractor_index), key.distractors[distractor_index]
            content = entry.head.with_text(f"${_format_tex(target, key.shape)}$")
        html, feedback = context.render_inline(content), context.render_markdown(entry.feedback)
        aria_label = context.render_plain_text(content) if "$" in content.text else ""
        answers.append(QuizAnswer(answer_id, entry.is_correct, html, feedback, aria_label))
    explanation = context.render_markdown(body.explanation)
    return QuizVariant(placeholders, prompt, key, tuple(answers), explanation, stem)


def _format_tex(target: NumericTarget, shape: tuple[int, ...]) -> str:
    """Format `target` as TeX in full precision, so that the key accepts the displayed value."""
    entries = [np.format_float_positional(value + 0.0, trim="-") for value in target.values]
    if len(shape) < 2:
        return "(" + r",\ ".join(entries) + ")" if shape else entries[0]
    rows = (" & ".join(entries[i : i + shape[1]]) for i in range(0, len(entries), shape[1]))
    return r"\begin{pmatrix}" + r" \\ ".join(rows) + r"\end{pmatrix}"
