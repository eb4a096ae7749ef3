"""Report excessive nesting as an error.

At its own limit, `maxNesting`, markdown-it silently drops the rest of the text or leaves links
unparsed. Without a limit, its recursion would overflow the stack.
"""

from itertools import accumulate

from markdown_it.parser_block import ParserBlock
from markdown_it.parser_inline import ParserInline
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from eigenbook.book.markdown.rules.scanner import get_scanner
from eigenbook.book.markdown.rules.tokens import InlineRule, push_error

MAX_NESTING_DEPTH = 32
# The value of `maxNesting`, which is never reached: a list adds two token levels for each depth.
MAX_TOKEN_LEVEL = 4 * MAX_NESTING_DEPTH


def format_nesting_error(constructs: str) -> str:
    return f"{constructs} are nested more than {MAX_NESTING_DEPTH} deep"


class DepthLimitedBlockParser(ParserBlock):
    """Replaces the content of a container beyond `MAX_NESTING_DEPTH` with an error token."""

    def tokenize(self, state: StateBlock, start: int, end: int) -> None:
        depth = state.env.get("block_depth", 0)
        if depth <= MAX_NESTING_DEPTH:
            state.env["block_depth"] = depth + 1
            super().tokenize(state, start, end)
            state.env["block_depth"] = depth
            return
        push_error(state, start, format_nesting_error("lists, block quotes and footnotes"))
        line = start + 1
        while line < end and (state.isEmpty(line) or state.sCount[line] >= state.blkIndent):
            line += 1
        state.line = line


class _BracketDepthError(Exception):
    def __init__(self, line: int) -> None:
        self.line = line


class DepthLimitedInlineParser(ParserInline):
    """Raises `_BracketDepthError` when the search for a closing bracket recurses too deeply."""

    def skipToken(self, state: StateInline) -> None:
        if state.level >= MAX_NESTING_DEPTH and state.pos not in state.cache:
            raise _BracketDepthError(get_scanner(state).get_line(state.pos))
        super().skipToken(state)


def require_closing_bracket(rule: InlineRule) -> InlineRule:
    """Wrap the link or image `rule` so that a `[` after the last `]` does not count as nesting."""

    def apply_rule(state: StateInline, silent: bool) -> bool:
        return (
            state.src[state.pos] in "!["
            and state.pos < get_scanner(state).last_closing_bracket
            and rule(state, silent)
        )

    return apply_rule


def parse_inline_content(state: StateCore) -> None:
    """Parse each inline token's content, or give it one error token if it is nested too deeply."""
    for token in state.tokens:
        if token.type != "inline":
            continue
        try:
            token.children = state.md.inline.parse(token.content, state.md, state.env, [])
        except _BracketDepthError as error:
            token.children = [_create_error_token("brackets, links and images", error.line)]
        depths = accumulate(child.nesting for child in token.children)
        if max(depths, default=0) > MAX_NESTING_DEPTH:
            token.children = [_create_error_token("emphasis and links", 0)]


def _create_error_token(constructs: str, line: int) -> Token:
    return Token("error", "", 0, map=[line, line + 1], content=format_nesting_error(constructs))
