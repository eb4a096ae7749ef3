"""MyST's gated directives: `{NAME-start}` and `{NAME-end}` enclose the blocks between them."""

import re
from dataclasses import dataclass

from markdown_it.rules_core import StateCore
from markdown_it.token import Token

_GATE = re.compile(r"\{(exercise|solution)-(start|end)\}(.*)")


@dataclass(frozen=True)
class _OpenGate:
    name: str
    token: Token
    content_index: int  # of the first enclosed token in the output


def group_gated_directives(state: StateCore) -> None:
    """Replace each pair of gates by one `{NAME}` directive, with `meta["enclosed"]` tokens.

    Both gates must be in the same list item, block quote or directive.
    """
    output: list[Token] = []
    open_gates: list[_OpenGate] = []

    def abandon_gate() -> None:
        gate = open_gates.pop()
        message = f"{{{gate.name}-start}} has no matching {{{gate.name}-end}}"
        output.append(_create_error_token(gate.token, message))
        gate.token.meta["enclosed"] = output[-1:]  # so that it is not also reported as empty

    for token in state.tokens:
        while open_gates and token.level < open_gates[-1].token.level:
            abandon_gate()
        match = _GATE.fullmatch(token.info) if token.type == "directive" else None
        if not match:
            output.append(token)
            continue
        name, side, argument = match.groups()
        if side == "start":
            token.info = f"{{{name}}}{argument}"
            output.append(token)
            open_gates.append(_OpenGate(name, token, len(output)))
            continue
        if not open_gates or open_gates[-1].token.level != token.level:
            output.append(_create_error_token(token, f"this {{{name}-end}} closes nothing"))
            continue
        gate = open_gates.pop()
        gate.token.meta["enclosed"] = output[gate.content_index :]
        del output[gate.content_index :]
        if gate.name != name:
            message = f"expected {{{gate.name}-end}}, not {{{name}-end}}"
            output.append(_create_error_token(token, message))
        elif not token.meta["closed"]:
            output.append(_create_error_token(token, f'unclosed "{token.markup}"'))
        elif argument.strip() or token.content.strip():
            message = f"{{{name}-end}} takes no argument, options or text"
            output.append(_create_error_token(token, message))
    while open_gates:
        abandon_gate()
    state.tokens[:] = output


def _create_error_token(gate_token: Token, message: str) -> Token:
    return Token("error", "", 0, map=gate_token.map, level=gate_token.level, content=message)
