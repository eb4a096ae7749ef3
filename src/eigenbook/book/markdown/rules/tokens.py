"""Helpers that give a line number to every token that can cause an error."""

from collections.abc import Callable

from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from eigenbook.book.markdown.rules.scanner import get_scanner

type InlineRule = Callable[[StateInline, bool], bool]


def get_token_line(token: Token) -> int:
    """Return the zero-based line of `token` in the parsed text."""
    return token.map[0] if token.map else 0


def push_error(state: StateBlock, line: int, message: str) -> None:
    """Add a token that the renderer reports as an error at `line`."""
    token = state.push("error", "", 0)
    token.content, token.map = message, [line, line + 1]


def get_line_text(state: StateBlock, line: int) -> str:
    """Return `line` without its indentation and the markers of enclosing lists and quotes."""
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def record_lines(rule: InlineRule) -> InlineRule:
    """Wrap `rule` so that each token it adds has its line, relative to the paragraph."""

    def apply_rule(state: StateInline, silent: bool) -> bool:
        start, token_count = state.pos, len(state.tokens)
        if not rule(state, silent):
            return False
        line = get_scanner(state).get_line(start)
        for token in state.tokens[token_count:]:
            token.map = token.map or [line, line + 1]
        return True

    return apply_rule


def add_paragraph_lines(state: StateCore) -> None:
    """Make the lines of inline tokens relative to the start of the text."""
    for token in state.tokens:
        for child in token.children or ():
            line = get_token_line(token) + get_token_line(child)
            child.map = [line, line + 1]
