"""Render a page's templates, and report an error in one at its line."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from jinja2 import TemplateError
from markupsafe import Markup

from eigenbook.book.search_path import SearchPath
from eigenbook.book.templates import diagnose_template_error, get_environment
from eigenbook.errors import BookError, Location


class TemplateRenderer:
    def __init__(self, search_path: SearchPath) -> None:
        self._search_path, self._environment = search_path, get_environment(search_path)

    def render(self, name: str, /, **context: Any) -> Markup:
        """Render `templates/NAME` with `context`. Raise `BookError` if the template fails."""
        with self._locate_errors(name):
            return Markup(self._environment.get_template(name).render(context))

    def generate(self, name: str, /, **context: Any) -> Iterator[str]:
        """Like `render`, but yield the output piece by piece."""
        with self._locate_errors(name):
            yield from self._environment.get_template(name).generate(context)

    @contextmanager
    def _locate_errors(self, name: str) -> Iterator[None]:
        try:
            yield
        except TemplateError as error:
            location = Location(f"templates/{name}")
            diagnostic = diagnose_template_error(self._search_path, error, location)
            raise BookError([diagnostic]) from error
