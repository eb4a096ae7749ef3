"""The buttons that act on one row, in tables and plots. `i` is a row index of `selection.X`."""

from eigenbook.lab.selection import DataSelection
from eigenbook.lab.source_file import FileRole
from eigenbook.lab.translator import LabTranslator
from eigenbook.lab.views.markup import Html, render_button


def render_exclusion_button(
    selection: DataSelection, i: int, file_role: FileRole, translate: LabTranslator
) -> Html:
    return render_button(
        translate("rows.exclude"),
        aria_label=translate("rows.exclude_row", row=selection.describe_row(i)),
        data_action="exclude-row",
        data_table=file_role,
        data_changes={f"row-{selection.row_numbers[i]}": False},
    )


def render_selection_button(selection: DataSelection, i: int, text: str) -> Html:
    """Render a button that shows the row's contributions."""
    row_number = int(selection.row_numbers[i])
    return render_button(
        text,
        data_action="select-row",
        data_key=f"select-{row_number}",
        data_values={"selected-row": row_number},
    )
