"""One of the lab's two files, with the choices that the user has made about it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import reduce
from typing import Any, Literal, NamedTuple

from eigenbook.lab.analysis import ProjectedRows, RowDistances
from eigenbook.lab.selection import DataSelection
from eigenbook.lab.table_import import TableImport, apply_changes

type FileRole = Literal["main", "monitored"]


@dataclass(eq=False)
class SourceFile:
    name: str
    importer: TableImport
    default_choices: Mapping[str, Any] = field(default_factory=dict)
    choices: Mapping[str, Any] = field(default_factory=dict)

    def replay_changes(self, changes: Iterable[Mapping[str, Any]]) -> None:
        """Set `choices` to the result of applying `changes`, in order, to `default_choices`."""
        self.choices = reduce(apply_changes, changes, dict(self.default_choices))

    def list_excluded_row_numbers(self) -> list[int]:
        """Return the rows that the user has excluded, the latest last."""
        return [
            int(name.removeprefix("row-"))
            for name, value in self.choices.items()
            if name.startswith("row-") and value is False
        ]


class CheckedRows(NamedTuple):
    """The rows of one file, measured against the model."""

    file_role: FileRole
    selection: DataSelection
    rows: ProjectedRows
    distances: RowDistances
