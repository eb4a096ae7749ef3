"""A remark about one submitted file, for the terminal and the report."""

from dataclasses import dataclass

from eigenbook.book.model import Edition
from eigenbook.interpolation import interpolate

_MAX_DETAIL_LENGTH = 2_000


@dataclass(frozen=True, order=True)
class FileWarning:
    file: str
    reason: str  # a key of `[notes]` in `teaching/grades.toml`
    detail: str = ""

    def format_message(self, edition: Edition) -> str:
        template = edition.labels["teaching"]["grades"]["notes"][self.reason]
        ellipsis = "…" if len(self.detail) > _MAX_DETAIL_LENGTH else ""
        return interpolate(template, {"detail": self.detail[:_MAX_DETAIL_LENGTH] + ellipsis})
