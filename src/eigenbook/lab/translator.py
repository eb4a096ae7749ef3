"""Render the messages of lab.toml as plain text."""

from collections.abc import Mapping
from typing import Any

from eigenbook.interpolation import interpolate
from eigenbook.lab.table.diagnostics import LocalizableMessage


class LabTranslator:
    def __init__(self, messages: Mapping[str, Any]) -> None:
        self._messages = messages

    def __call__(self, key: str, /, **fields: object) -> str:
        """Return the message at `key` (a dotted path), with `fields` substituted."""
        message: Any = self._messages
        for name in key.split("."):
            message = message[name]
        texts = {field: self._format_field(value) for field, value in fields.items()}
        return interpolate(message, texts)

    def format_message(self, message: LocalizableMessage) -> str:
        return self(message.key, **message.fields)

    def _format_field(self, value: object) -> str:
        if isinstance(value, LocalizableMessage):
            return self.format_message(value)
        return f"{value:,}" if isinstance(value, int) else str(value)
