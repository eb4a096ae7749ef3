"""Validate a simulator's label file against its controls and its first scene."""

from collections.abc import Iterator
from typing import Any

from eigenbook.errors import format_unknown_name
from eigenbook.interpolation import find_fields
from eigenbook.sim.controls import Choice
from eigenbook.sim.scene import Scene, Simulator


def find_label_errors(labels: dict[str, Any], simulator: Simulator, scene: Scene) -> Iterator[str]:
    """Yield a message for each unknown key, value of the wrong type and unknown `{field}`."""
    controls = simulator.controls
    table_keys: dict[str, Any] = {
        "controls": controls,
        "options": [
            *control.options for control in controls.values() if isinstance(control, Choice)
        ],
        "readouts": scene.readouts,
        "checks": scene.checks,
        "presets": scene.presets,
        "text": labels.get("text"),
    }
    valid_keys = [*table_keys, "title", "description"]
    for key, value in labels.items():
        if key not in valid_keys:
            yield format_unknown_name("key", key, valid_keys)
        elif isinstance(value, dict) != (key in table_keys):
            yield f'"{key}" must be ' + (f"a table: [{key}]" if key in table_keys else "text")
        elif key in table_keys:
            for name in value:
                if name not in table_keys[key]:
                    yield format_unknown_name(f"key of [{key}]", name, table_keys[key])
    valid_fields = [*controls, *scene.readouts]
    for field in find_fields(str([labels.get("description"), labels.get("text")])):
        if field not in valid_fields:
            yield format_unknown_name("control or readout", field, valid_fields)
