"""Lookup and interpolation of a simulator's labels."""

from collections.abc import Mapping
from typing import Any

from eigenbook.interpolation import interpolate


class Messages:
    """One simulator's label file, `labels`, with the `values` of its `{name}` fields."""

    def __init__(self, labels: Mapping[str, Any], values: Mapping[str, str] | None = None) -> None:
        self.labels = labels
        self.values = values or {}

    def interpolate(self, template: str) -> str:
        """Replace each `{name}` in `template` with that control's or readout's value."""
        return interpolate(template, self.values)

    def get_label(self, section: str, key: str) -> str:
        """Return the label of `key` in the table `section`; by default `key`, with spaces."""
        return self.interpolate(self.labels.get(section, {}).get(key) or key.replace("_", " "))

    def translate(self, key: str) -> str:
        """Return the entry `key` of the `[text]` table, or `key` itself if there is none."""
        template = self.labels.get("text", {}).get(key)
        return key if template is None else self.interpolate(template)
