"""A chapter's footnotes, numbered in the order of their first references."""

from dataclasses import dataclass, field

from markupsafe import Markup

from eigenbook.book.markdown.context import ChapterContext
from eigenbook.errors import Location


@dataclass
class _FootnoteState:
    references: dict[str, tuple[Location, int]] = field(default_factory=dict)  # with the number
    definitions: dict[str, tuple[Location, Markup]] = field(default_factory=dict)


def render_footnote_reference(context: ChapterContext, name: str, location: Location) -> Markup:
    references = context.get_state(_FootnoteState).references
    is_first = name not in references
    _, number = references.setdefault(name, (location, len(references) + 1))
    return context.render_template("footnote-mark", number=number, is_first=is_first)


def define_footnote(context: ChapterContext, name: str, location: Location, html: Markup) -> None:
    definitions = context.get_state(_FootnoteState).definitions
    first_location, _ = definitions.setdefault(name, (location, html))
    if first_location != location:
        context.report_error(
            location, f'the footnote "{name}" is already defined at {first_location}'
        )


def render_footnotes(context: ChapterContext) -> Markup:
    """Render the list of footnotes, and report those that are undefined or unused."""
    state = context.get_state(_FootnoteState)
    notes = []
    for name, (location, _) in state.references.items():
        if name in state.definitions:
            notes.append(state.definitions[name][1])
        else:
            context.diagnostics.add_unknown_name(location, "footnote", name, state.definitions)
    for name in state.definitions.keys() - state.references.keys():
        context.report_error(state.definitions[name][0], f'nothing refers to the footnote "{name}"')
    return context.render_template("footnotes", notes=notes) if notes else Markup()
