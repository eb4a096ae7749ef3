"""Sortable tables of any length. Only the rows of the current page are formatted."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from eigenbook.array_types import Array
from eigenbook.lab.table.model import IndexArray
from eigenbook.lab.translator import LabTranslator
from eigenbook.lab.view_options import TableOptions
from eigenbook.lab.views.markup import (
    Html,
    join_html,
    render_button,
    render_table,
    render_table_frame,
    render_tag,
)

PAGE_ROW_COUNT = 10


class DataColumn(NamedTuple):
    heading: str
    key: str = ""  # "" if the table cannot be sorted by this column
    values: Array | None = None  # to sort by; None for the order of the file


class DataTable(NamedTuple):
    title: str
    columns: Sequence[DataColumn]
    row_count: int
    format_rows: Callable[[IndexArray], Iterable[Sequence[str]]]  # the cells of these rows
    default_sort_key: str


def render_data_table(
    name: str, table: DataTable, options: TableOptions, translate: LabTranslator
) -> Html:
    """Render one page of `table`. Its controls are named `name`-sort and `name`-page."""
    sort_key = _resolve_sort_key(table, options.sort_key)
    page_count = -(-table.row_count // PAGE_ROW_COUNT)
    page_number = min(max(options.page_number, 1), page_count)
    start = (page_number - 1) * PAGE_ROW_COUNT
    indices = _sort_rows(table, sort_key, start + PAGE_ROW_COUNT)[start:]
    head = render_tag("tr", *(_render_heading(name, column, sort_key) for column in table.columns))
    frame = render_table_frame(table.title, [head], table.format_rows(indices))
    if page_count == 1:
        return frame
    span = translate("table.span", first=start + 1, last=start + len(indices), n=table.row_count)
    return join_html([frame, _render_pager(name, page_number, page_count, span, translate)])


def render_static_table(table: DataTable, max_row_count: int, translate: LabTranslator) -> Html:
    """Render the first `max_row_count` rows of `table` in its default order, without controls."""
    indices = _sort_rows(table, table.default_sort_key, max_row_count)
    headings = [column.heading for column in table.columns]
    frame = render_table(table.title, headings, table.format_rows(indices))
    span = translate("table.span", first=1, last=len(indices), n=table.row_count)
    return join_html([frame, render_tag("p", span, class_="lab-secondary")])


def _resolve_sort_key(table: DataTable, sort_key: str) -> str:
    keys = {column.key for column in table.columns if column.key}
    return sort_key if sort_key.removeprefix("-") in keys else table.default_sort_key


def _sort_rows(table: DataTable, sort_key: str, count: int) -> IndexArray:
    """Return the indices of the first `count` rows. Ties keep the file's order; NaN comes last."""
    column = next(column for column in table.columns if column.key == sort_key.removeprefix("-"))
    values = np.arange(float(table.row_count)) if column.values is None else column.values
    values = -values if sort_key.startswith("-") else values
    values = np.where(np.isnan(values), np.inf, values)
    last = min(count, len(values)) - 1
    candidates = np.flatnonzero(values <= np.partition(values, last)[last])
    return candidates[np.argsort(values[candidates], kind="stable")[:count]]


def _render_heading(name: str, column: DataColumn, sort_key: str) -> Html:
    if not column.key:
        return render_tag("th", column.heading, scope="col")
    ascending, descending = column.key, f"-{column.key}"
    first_key = ascending if column.values is None else descending
    next_key = {ascending: descending, descending: ascending}.get(sort_key, first_key)
    button = render_button(
        column.heading,
        class_="lab-sort",
        data_key=f"sort-{column.key}",
        data_values={f"{name}-sort": next_key, f"{name}-page": 1},
    )
    order = {ascending: "ascending", descending: "descending"}.get(sort_key, "none")
    return render_tag("th", button, scope="col", aria_sort=order)


def _render_pager(
    name: str, page_number: int, page_count: int, span: str, translate: LabTranslator
) -> Html:
    def render_step(key: str, target: int) -> Html:
        return render_button(
            translate(f"table.{key}"),
            data_key=key,
            data_values={f"{name}-page": target},
            aria_disabled=str(not 1 <= target <= page_count).lower(),
        )

    page_input = render_tag(
        "input", type="number", name=f"{name}-page", value=page_number, min=1, max=page_count
    )
    return render_tag(
        "div",
        render_step("previous", page_number - 1),
        render_step("next", page_number + 1),
        render_tag("label", render_tag("span", translate("table.page")), page_input),
        render_tag("span", span, class_="lab-secondary"),
        class_="lab-controls lab-pager no-print",
    )
