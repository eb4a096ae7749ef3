"""Nested content is rendered up to the depth limit, and is an error at its line beyond it."""

import pytest

from eigenbook.book.markdown.rules.nesting import MAX_NESTING_DEPTH
from support.books import INTRO, extract_formulas, extract_text, get_error_messages

FIRST_LINE = 3


def nest_lists(depth):
    return "".join(f"{'  ' * level}- a\n" for level in range(depth - 1)) + (
        "  " * (depth - 1) + "- core"
    )


def nest_directives(depth, content="core"):
    for level in range(depth):
        fence = ":" * (level + 3)
        content = f"{fence}{{note}}\n{content}\n{fence}"
    return content


def nest_roles(depth):
    content = "core"
    for level in range(depth):
        backticks = "`" * (level + 1)
        content = f"{{data}}{backticks}{content} a{backticks}"
    return content


def nest_footnotes(depth):
    references = "".join(f"[^{level}]" for level in range(min(depth, MAX_NESTING_DEPTH + 1)))
    return "".join(f"[^{level}]: " for level in range(depth)) + f"core\n\n{references}"


# Each value is a generator, and the offset of the line on which it exceeds the limit.
CONSTRUCTS = {
    "lists": (nest_lists, MAX_NESTING_DEPTH),
    "ordered lists": (lambda depth: "1. " * depth + "core", 0),
    "block quotes": (lambda depth: "> " * depth + "core", 0),
    "directives": (nest_directives, MAX_NESTING_DEPTH),
    "roles": (nest_roles, 0),
    "footnotes": (nest_footnotes, 0),
    "brackets": (lambda depth: "a\n" + "[" * depth + "core" + "]" * depth, 1),
    "emphasis": (lambda depth: "*a " * depth + "core" + " a*" * depth, 0),
    "images": (lambda depth: "![" * depth + "core" + "](https://example.org/a)" * depth, 0),
}


@pytest.mark.parametrize("construct", CONSTRUCTS)
def test_nested_content_is_rendered_at_depth_limit(chapter, construct):
    generate, _ = CONSTRUCTS[construct]
    html = chapter(f"{generate(MAX_NESTING_DEPTH)}\n\nThe end.").html
    assert "core" in html and "The end." in extract_text(html)


@pytest.mark.parametrize("depth", [MAX_NESTING_DEPTH + 1, 400])
@pytest.mark.parametrize("construct", CONSTRUCTS)
def test_nesting_error_has_line_and_rest_of_chapter_is_parsed(make_book, construct, depth):
    generate, line_offset = CONSTRUCTS[construct]
    root = make_book({INTRO: f"# A\n\n{generate(depth)}\n\n@undefined"})
    *nesting_errors, last_error = get_error_messages(root)
    assert nesting_errors and last_error.endswith('unknown label "undefined"')
    for error in nesting_errors:
        assert error.startswith(f"{INTRO}:{FIRST_LINE + line_offset}: ")
        assert error.endswith(f"nested more than {MAX_NESTING_DEPTH} deep")


def test_stack_does_not_overflow_when_all_limits_are_reached(chapter):
    depth = MAX_NESTING_DEPTH
    content = "> " * depth + "[" * depth + "core" + "]" * depth
    assert "core" in chapter(nest_directives(depth, content)).html


def test_unclosed_brackets_are_text(chapter):
    text = "[0, 1) " * 100
    assert extract_text(chapter(text).html) == text.strip()


def test_formula_is_rendered_at_depth_limit(chapter):
    tex = r"\sqrt{" * 100 + "x" + "}" * 100
    assert extract_formulas(chapter(f"${tex}$").html) == [tex]


@pytest.mark.parametrize(
    "tex",
    ["{" * 101 + "x" + "}" * 101, r"\left(" * 5000 + r"\right)" * 5000, r"\bf " * 20_000 + "x"],
    ids=["braces", "delimiters", "font switches"],
)
def test_formula_is_error_when_nested_too_deeply(make_book, tex):
    [error] = get_error_messages(make_book({INTRO: f"# A\n\n${tex}$"}))
    assert error.startswith(f"{INTRO}:3: in a formula: ") and "nested" in error
