"""The glossary, and the role that links to a term."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from markupsafe import Markup

from eigenbook.book.directives.registry import DirectiveCall, RoleCall, directive, role
from eigenbook.book.markdown.context import ChapterContext
from eigenbook.book.markdown.placeholders import Reference
from eigenbook.book.markdown.plain_text import split_target
from eigenbook.book.model import Block
from eigenbook.book.slugs import slugify
from eigenbook.book.source import Source
from eigenbook.book.targets import LabelTarget

_TERM = re.compile(r"^(?![\s:])(.+)\n+:(?= )", re.MULTILINE)


@dataclass(kw_only=True)
class GlossaryTerm(Block):
    name: Markup
    translations: Markup  # its names in the book's other languages
    definition: Markup


def _get_term_label(context: ChapterContext, name: Source) -> str:
    return f"term-{slugify(context.render_plain_text(name))}"


def _parse_entries(call: DirectiveCall) -> Iterator[tuple[Source, Source]]:
    """Yield the term and the definition of each entry in `call.body`."""
    text = call.body.text
    terms = list(_TERM.finditer(text))
    if not terms or text[: terms[0].start()].strip():
        call.context.report_error(
            call.location, 'a glossary holds terms, each above a line that starts with ": "'
        )
    ends = [term.start() for term in terms[1:]] + [len(text)]
    line, offset = 0, 0
    for term, end in zip(terms, ends, strict=False):
        line += text.count("\n", offset, term.start())
        offset = term.start()
        definition = re.sub(r"^(: | {1,2})", "", text[term.end() : end], flags=re.MULTILINE)
        yield (
            Source(term[1], call.body.get_line_location(line)),
            Source(definition, call.body.get_line_location(line + term[0].count("\n"))),
        )


def _create_term(context: ChapterContext, heading: Source, definition: Source) -> GlossaryTerm:
    name, original_name = map(heading.with_text, split_target(heading.text))
    label = _get_term_label(context, original_name)
    target = LabelTarget(heading.location, "term", "", label, context.render_plain_text(name))
    context.define_label(label, target)
    context.aliases[_get_term_label(context, name)] = target
    return GlossaryTerm(
        location=heading.location,
        label=label,
        name=context.render_inline(name),
        translations=context.add_placeholder(Reference(label, "translations"), heading.location),
        definition=context.render_markdown(definition),
    )


@directive("glossary")
def render_glossary(call: DirectiveCall) -> Markup:
    terms = [_create_term(call.context, *entry) for entry in _parse_entries(call)]
    for term in terms:
        call.context.store_block(term)
    return call.context.render_template("glossary", terms=terms)


@role("term")
def render_term_reference(call: RoleCall) -> Markup:
    text, name = map(call.source.with_text, split_target(call.source.text))
    return call.context.render_link(
        _get_term_label(call.context, name),
        call.source.location,
        call.context.render_inline(text),
        css_class="term",
    )
