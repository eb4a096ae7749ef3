"""Generate a question's values with an author's seeded function, and substitute them."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from eigenbook.book.bundled_resources import describe_bundled_copy
from eigenbook.book.execution.script_runner import call_script
from eigenbook.book.execution.scripts import load_script, locate_errors
from eigenbook.book.quizzes.syntax import raise_book_error
from eigenbook.book.search_path import SearchPath
from eigenbook.book.source import Source
from eigenbook.errors import Location, format_unknown_name

SEEDS = range(5)
_EXACT_DIGIT_COUNT = 14  # significant digits: enough for any key, without floating-point noise

# Double braces, unlike the fields of `eigenbook.interpolation`, since TeX uses single ones.
_PLACEHOLDER = re.compile(r"\{\{ *([^\W\d]\w*) *\}\}")


class VariantValues(NamedTuple):
    """The text of each `{{name}}` placeholder in one variant."""

    rounded: dict[str, str]
    exact: dict[str, str]


def generate_variants(
    search_path: SearchPath, name: str, location: Location
) -> list[VariantValues]:
    """Call `name`, a `FILE.function` of content/questions, for each seed. Drop duplicates."""
    stem, _, function_name = name.rpartition(".")
    if not stem:
        raise_book_error(
            location, 'name a file of content/questions and a function in it: "FILE.function"'
        )
    files = search_path.find_files("content/questions", "*.py")
    if f"{stem}.py" not in files:
        message = format_unknown_name("file of content/questions", f"{stem}.py", files)
        raise_book_error(location, message + describe_bundled_copy("variants", stem))
    variants = call_script(
        f"{__name__}:{evaluate_variants.__name__}",
        search_path,
        [files[f"{stem}.py"]],
        function_name,
        name=name,
        location=location,
    )
    return [VariantValues(*fields) for fields in variants]


def evaluate_variants(
    search_path: SearchPath, path: Path, name: str, location: Location
) -> list[VariantValues]:
    """Do the part of `generate_variants` that runs the script at `path`, inside a worker."""
    function_name = name.rpartition(".")[2]
    namespace = vars(load_script(search_path, path))
    functions = {key: value for key, value in namespace.items() if callable(value)}
    if function_name not in functions:
        raise_book_error(location, format_unknown_name("function", function_name, functions))

    def evaluate_seed(seed: int) -> VariantValues:
        with locate_errors(search_path, path):
            values = functions[function_name](np.random.default_rng(seed))
            if not isinstance(values, Mapping):
                raise_book_error(location, f"{name} must return a dict of values by name")
            return VariantValues(
                {str(key): format_value(value) for key, value in values.items()},
                {str(key): format_value(values[key], _EXACT_DIGIT_COUNT) for key in values},
            )

    variants: list[VariantValues] = []
    for seed in SEEDS:
        variant = evaluate_seed(seed)
        if not seed and variant.rounded != evaluate_seed(seed).rounded:
            message = "gives other numbers each time, so saved answers would be lost"
            raise_book_error(location, f"{name} {message}: draw them from its argument only")
        if all(variant.rounded != previous.rounded for previous in variants):
            variants.append(variant)
    return variants


def format_value(value: object, digits: int = 6) -> str:
    """Format `value` as text: floats with `digits` significant digits, and arrays as lists."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return "[" + ", ".join(format_value(entry, digits) for entry in value) + "]"
    if isinstance(value, float):
        return np.format_float_positional(value + 0.0, digits, fractional=False, trim="-")
    return str(value)


def fill_source_placeholders(source: Source, values: Mapping[str, str]) -> Source:
    """Replace each `{{name}}` in `source`. If `values` is empty, return `source` unchanged."""

    def get_replacement(match: re.Match[str]) -> str:
        if match[1] not in values:
            location = source.get_line_location(source.text.count("\n", 0, match.start()))
            raise_book_error(location, format_unknown_name("value", match[1], values))
        return values[match[1]]

    return source.with_text(_PLACEHOLDER.sub(get_replacement, source.text)) if values else source
