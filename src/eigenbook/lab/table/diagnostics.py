"""Language-independent messages about a table, and the error that carries one."""

from collections.abc import Mapping
from typing import NamedTuple


class LocalizableMessage(NamedTuple):
    key: str  # "section.name" in lab.toml
    fields: Mapping[str, object] = {}  # a value may itself be a LocalizableMessage


class TableError(Exception):
    """The table cannot be read or analysed.

    `reason` is a key of [refusal] in lab.toml, or a message's whole dotted key.
    """

    def __init__(self, reason: str, /, **fields: object) -> None:
        super().__init__(reason, fields)
        self.reason = reason
        self.message = LocalizableMessage(reason if "." in reason else f"refusal.{reason}", fields)
