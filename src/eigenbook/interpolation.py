"""Substitute values for the `{name}` fields of an interface message."""

import re
from collections.abc import Mapping

_FIELD = re.compile(r"\{(\w+)\}")


def interpolate(template: str, values: Mapping[str, object]) -> str:
    """Replace each `{name}` in `template` that is a key of `values`. Other braces are kept."""
    return _FIELD.sub(lambda field: str(values.get(field[1], field[0])), template)


def find_fields(template: str) -> list[str]:
    """Return the name of each `{name}` field in `template`, in order."""
    return _FIELD.findall(template)
