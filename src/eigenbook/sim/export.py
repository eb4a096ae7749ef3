"""Export of a scene's data, as CSV and as a NumPy cell."""

import re
import textwrap

import numpy as np

from eigenbook.csv_writer import format_csv
from eigenbook.sim.scene import Data, Scene, Simulator, State


def format_data_csv(data: Data) -> str:
    """Format `data` as CSV with a header row, and a `label` column if it has labels."""
    header, rows = list(data.columns), np.asarray(data.X, dtype=float).tolist()
    if data.labels is not None:
        header.append("label")
        for row, label in zip(rows, np.asarray(data.labels).tolist(), strict=True):
            row.append(label)
    return format_csv([header, *rows])


def _format_literal(value: object) -> str:
    """Format `value` as Python source on one line, so that the code below it stays in view."""
    if not isinstance(value, np.ndarray):
        return repr(value)
    entries = repr(value.tolist())
    if value.dtype.kind == "f":
        entries = entries.replace("nan", "np.nan").replace("inf", "np.inf")
    return f"np.array({entries})"


def generate_numpy_cell(simulator: Simulator, state: State, scene: Scene) -> str:
    """Generate code that defines the data and controls of `state`, and prints the readouts."""
    body = textwrap.dedent(scene.numpy).strip()
    lines = ["import numpy as np"]
    variables = simulator.get_arguments(state)
    if scene.data:
        if "datasets." in scene.data.source:
            lines.append("from eigenbook import datasets")
        X = np.asarray(scene.data.X, dtype=float)
        lines += [
            "",
            f"# {X.shape[0]} × {X.shape[1]}",
            f"X = {scene.data.source or _format_literal(X)}",
        ]
        if scene.data.labels is not None:
            variables["labels"] = np.asarray(scene.data.labels)
    used_names = set(
        re.findall(r"(?<![\w.])[A-Za-z_]\w*", body + getattr(scene.data, "source", ""))
    )
    lines[1:1] = [
        f"{name} = {_format_literal(value)}"
        for name, value in variables.items()
        if name in used_names
    ]
    print_lines = [f'print("{name} =", {name})' for name in scene.readouts if name in used_names]
    return "\n".join([*lines, "", body, "", *print_lines]).strip()
