"""Tables in which a `|` in a formula or code span splits no cell, and an extra cell is an error."""

import re

from markdown_it.rules_block import StateBlock
from markdown_it.rules_block.table import escapedSplit, table
from markdown_it.rules_core import StateCore, block

from eigenbook.book.markdown.rules.scanner import SpanScanner
from eigenbook.book.markdown.rules.tokens import get_line_text, push_error

_MASKED_PIPE = "\ufdd0"  # a noncharacter, which Unicode reserves for internal use
_SPAN_START = re.compile(r"`+|\\.|\$")
_UNESCAPED_PIPE = re.compile(r"(?<!\\)\|")


def _mask_pipes(line: str) -> str:
    """Replace each `|` in a formula or code span of `line` with `_MASKED_PIPE`."""
    scanner, offset, parts = SpanScanner(line), 0, []
    while opener := _SPAN_START.search(line, offset):
        start, end = opener.span()
        span = opener[0]
        if span.startswith("`"):
            if closer_start := scanner.find_closing_backticks(len(span), end, len(line)):
                span = _UNESCAPED_PIPE.sub(_MASKED_PIPE, line[start : closer_start + len(span)])
        elif formula := scanner.match_formula(start, len(line)):
            span = formula[0].replace("|", _MASKED_PIPE)
        parts += [line[offset:start], span]
        offset = start + len(span)
    return "".join([*parts, line[offset:]])


def parse_blocks_with_masked_pipes(state: StateCore) -> None:
    lines = state.src.split("\n")
    state.src = "\n".join(_mask_pipes(line) if "|" in line else line for line in lines)
    block(state)
    for token in state.tokens:
        token.content = token.content.replace(_MASKED_PIPE, "|")
        token.info = token.info.replace(_MASKED_PIPE, "|")


def _count_cells(state: StateBlock, line: int) -> int:
    return len(escapedSplit(get_line_text(state, line).strip().removeprefix("|").rstrip("| ")))


def parse_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Parse a table, and report each row whose extra cells markdown-it would drop."""
    if not table(state, start, end, silent):
        return False
    if not silent:
        column_count = _count_cells(state, start + 1)
        for line in range(start + 2, state.line):
            if (cell_count := _count_cells(state, line)) > column_count:
                message = f"this row has {cell_count} cells, but the table has {column_count}"
                push_error(state, line, message)
    return True
