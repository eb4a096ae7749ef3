"""Check that a translation has the same headings and labels as its original."""

from collections.abc import Iterator
from typing import Protocol

from eigenbook.book.model import Heading
from eigenbook.book.targets import LabelTarget
from eigenbook.errors import Diagnostic, Location


class ChapterStructure(Protocol):
    """The parts of a parsed chapter that must agree between languages."""

    headings: list[Heading]
    anchors: dict[str, LabelTarget]
    targets: dict[str, LabelTarget]
    directive_labels: dict[str, Location]


def validate_translation(
    translation: ChapterStructure, original: ChapterStructure, file_location: Location
) -> Iterator[Diagnostic]:
    """Yield the differences. One that has no line of its own is reported at `file_location`."""
    yield from _compare_headings(translation, original, file_location)
    actual, expected = _get_label_locations(translation), _get_label_locations(original)
    for label in expected.keys() - actual.keys():
        yield Diagnostic(file_location, f'the translation lacks "{label}" ({expected[label]})')
    for label in actual.keys() - expected.keys():
        yield Diagnostic(actual[label], f'the original has no "{label}"')
    if actual.keys() == expected.keys():
        yield from _compare_numbers(translation, original)


def _get_label_locations(chapter: ChapterStructure) -> dict[str, Location]:
    target_locations = {label: target.location for label, target in chapter.targets.items()}
    return chapter.directive_labels | target_locations


def _compare_numbers(
    translation: ChapterStructure, original: ChapterStructure
) -> Iterator[Diagnostic]:
    for label, actual in translation.targets.items():
        expected = original.targets.get(label, actual)
        if (actual.kind, actual.number) != (expected.kind, expected.number):
            actual_name, expected_name = (
                f"{target.kind} {target.number}".strip() for target in (actual, expected)
            )
            message = f'"{label}" is {actual_name} here, but {expected_name} at {expected.location}'
            yield Diagnostic(actual.location, message)
            return  # the later numbers differ for the same reason


def _compare_headings(
    translation: ChapterStructure, original: ChapterStructure, file_location: Location
) -> Iterator[Diagnostic]:
    for actual, expected in zip(translation.headings, original.headings, strict=False):
        if actual.level != expected.level:
            location = original.anchors[expected.anchor].location
            message = f"this heading has level {actual.level}, but {expected.level} at {location}"
            yield Diagnostic(translation.anchors[actual.anchor].location, message)
            return
    actual_count, expected_count = len(translation.headings), len(original.headings)
    if actual_count != expected_count:
        yield Diagnostic(
            file_location,
            f"the translation has {actual_count} headings, but the original has {expected_count}",
        )
