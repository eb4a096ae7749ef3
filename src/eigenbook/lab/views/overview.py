"""Short statements of what was analysed and checked, shown beside the results."""

import numpy as np

from eigenbook.lab.analysis import Analysis, ProjectedRows
from eigenbook.lab.selection import DataSelection
from eigenbook.lab.source_file import FileRole, SourceFile
from eigenbook.lab.table import TableError
from eigenbook.lab.table.text import truncate_text
from eigenbook.lab.translator import LabTranslator
from eigenbook.lab.views.markup import Html, join_html, render_button, render_tag
from eigenbook.sim.formatting import format_significant

_MAX_ITEM_COUNT = 6  # restore buttons, or columns with an offset


def render_overview(file: SourceFile, analysis: Analysis, translate: LabTranslator) -> Html:
    summary = translate("overview.size", file=file.name, n=analysis.n, d=analysis.d)
    link = render_tag("a", translate("page.understood"), href="#lab-import")
    notes = [describe_log(analysis, translate), describe_filling(analysis, translate)]
    return join_html(
        [
            render_tag("p", summary, " ", link, class_="lab-summary"),
            *(render_tag("p", note, class_="lab-secondary") for note in notes if note),
            _render_restore_buttons(file, "main", translate),
        ]
    )


def describe_log(
    analysis: Analysis, translate: LabTranslator, max_column_count: int = _MAX_ITEM_COUNT
) -> str:
    """State the log transform and its offsets, or return "" if it is off."""
    offsets = analysis.log_offsets
    if offsets is None:
        return ""
    columns = np.flatnonzero(offsets).tolist()
    if not columns:
        return translate("overview.log")
    names = ", ".join(
        f"{truncate_text(analysis.selection.column_names[j])} +{format_significant(offsets[j], 3)}"
        for j in columns[:max_column_count]
    )
    if len(columns) > max_column_count:
        names = translate("overview.more", names=names, more=len(columns) - max_column_count)
    return f"{translate('overview.log')} {translate('overview.log_offsets', columns=names)}"


def describe_filling(analysis: Analysis, translate: LabTranslator) -> str:
    """State how missing cells were filled, or return "" if there were none."""
    count, k = analysis.filled_cell_count, analysis.fill_component_count
    if not count:
        return ""
    if not k:
        return translate("overview.filled_mean", cells=count)
    text = translate("overview.filled_pca", cells=count, k=k)
    return text if analysis.has_fill_converged else f"{text} {translate('overview.not_converged')}"


def render_monitoring_status(
    file: SourceFile, selection: DataSelection, rows: ProjectedRows, translate: LabTranslator
) -> Html:
    sentences = [translate("rows.new", n=len(rows.Z), left_out=selection.excluded_row_count)]
    if rows.filled_cell_count:
        sentences.append(translate("overview.filled_new", cells=rows.filled_cell_count))
    paragraph = render_tag("p", " ".join(sentences))
    return join_html([paragraph, _render_restore_buttons(file, "monitored", translate)])


def render_file_error(error: TableError, translate: LabTranslator) -> Html:
    text = translate.format_message(error.message)
    # These two messages already say which rows are shown.
    if error.reason not in ("lacks_column", "no_new_rows"):
        text += " " + translate("rows.unchecked_file")
    return render_tag("p", text, class_="lab-error")


def _render_restore_buttons(
    file: SourceFile, file_role: FileRole, translate: LabTranslator
) -> Html:
    """Render a button for each of the rows last excluded by the user, and one for all of them."""
    row_numbers = file.list_excluded_row_numbers()
    if not row_numbers:
        return Html()

    def render_restore_button(text: str, restored_numbers: list[int]) -> Html:
        changes = {f"row-{number}": None for number in restored_numbers}
        return render_button(
            text, data_action="restore-row", data_table=file_role, data_changes=changes
        )

    buttons = [
        render_restore_button(translate("overview.restore", row=number), [number])
        for number in row_numbers[-_MAX_ITEM_COUNT:]
    ]
    if len(row_numbers) > 1:
        buttons.append(render_restore_button(translate("overview.restore_all"), row_numbers))
    label = render_tag("span", translate("overview.excluded", count=len(row_numbers)))
    return render_tag("p", label, *buttons, class_="lab-buttons lab-excluded")
