"""Tables of the cos² and contributions of rows and columns, for the two plotted components."""

from collections.abc import Callable, Iterator

from eigenbook.array_types import Array
from eigenbook.lab.analysis import Analysis
from eigenbook.lab.quality import (
    Quality,
    compute_category_means,
    compute_column_quality,
    compute_row_quality,
)
from eigenbook.lab.table.model import IndexArray
from eigenbook.lab.table.text import truncate_text
from eigenbook.lab.translator import LabTranslator
from eigenbook.lab.views.data_table import DataColumn, DataTable
from eigenbook.lab.views.markup import Html, join_html, render_table, render_tag
from eigenbook.sim.formatting import format_fixed, format_significant

_MAX_CATEGORY_COUNT = 30


def create_row_table(
    analysis: Analysis, components: list[int], translate: LabTranslator
) -> DataTable:
    def format_name(i: int) -> str:
        return translate.format_message(analysis.selection.describe_row(i))

    quality = compute_row_quality(analysis, components)
    return _create_table("row", quality, components, format_name, translate)


def create_column_table(
    analysis: Analysis, components: list[int], translate: LabTranslator
) -> DataTable:
    selection = analysis.selection

    def format_name(j: int) -> str:
        if j < analysis.d:
            return truncate_text(selection.column_names[j])
        name = truncate_text(selection.supplementary_names[j - analysis.d])
        return translate("quality.supplementary", column=name)

    quality = compute_column_quality(analysis, components)
    return _create_table("column", quality, components, format_name, translate)


TABLE_FACTORIES = {"row-quality": create_row_table, "column-quality": create_column_table}


def render_category_means(
    analysis: Analysis, components: list[int], translate: LabTranslator
) -> Html:
    means = compute_category_means(analysis, components)
    if not means:
        return Html()
    headings = [translate("quality.category"), "n"]
    headings += [translate("quality.mean_score", j=j + 1) for j in components]
    rows = (
        [
            f"{truncate_text(mean.column_name)}: {truncate_text(mean.category)}",
            f"{mean.row_count:,}",
            *(format_significant(score, 3) for score in mean.scores.tolist()),
        ]
        for mean in means[:_MAX_CATEGORY_COUNT]
    )
    table = render_table(translate("quality.category"), headings, rows)
    if len(means) <= _MAX_CATEGORY_COUNT:
        return table
    span = translate("table.span", first=1, last=_MAX_CATEGORY_COUNT, n=len(means))
    return join_html([table, render_tag("p", span, class_="lab-secondary")])


def _create_table(
    subject: str,
    quality: Quality,
    components: list[int],
    format_name: Callable[[int], str],
    translate: LabTranslator,
) -> DataTable:
    """`subject` is "row" or "column"."""
    columns = [DataColumn(translate(f"quality.{subject}"), "name")]
    measures: list[tuple[str, Array, Callable[[float], str]]] = [
        (f"{subject}_coordinate", quality.coordinates, _COORDINATE_FORMATS[subject]),
        ("cos2", quality.cos2, lambda value: format_fixed(value, 3)),
        ("contribution", quality.contributions, lambda value: format_fixed(100 * value, 2)),
    ]
    for axis, j in enumerate(components):
        columns += [
            DataColumn(translate(f"quality.{key}", j=j + 1), f"{key}-{axis}", values[:, axis])
            for key, values, _ in measures
        ]

    def format_rows(indices: IndexArray) -> Iterator[list[str]]:
        for i in indices.tolist():
            cells = (
                format_value(values[i, axis])
                for axis in range(len(components))
                for _, values, format_value in measures
            )
            yield [format_name(i), *cells]

    title = translate(f"quality.{subject}_title")
    return DataTable(title, columns, len(quality.cos2), format_rows, "-contribution-0")


_COORDINATE_FORMATS: dict[str, Callable[[float], str]] = {
    "row": lambda score: format_significant(score, 3),
    "column": lambda correlation: format_fixed(correlation, 3),
}
