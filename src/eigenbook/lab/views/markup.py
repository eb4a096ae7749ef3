"""Build HTML. A plain str is always escaped; only an `Html` is inserted as markup."""

import html
import json
from collections.abc import Iterable, Mapping, Sequence


class Html(str):
    """A string that is already valid, escaped markup."""


def join_html(children: Iterable[str]) -> Html:
    return Html(
        "".join(child if isinstance(child, Html) else html.escape(child) for child in children)
    )


def render_tag(tag_name: str, /, *children: str, **attributes: object) -> Html:
    """Render an element. The keywords `class_` and `data_role` become `class` and `data-role`."""
    attribute_text = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{html.escape(str(value))}"'
        for name, value in attributes.items()
    )
    return Html(f"<{tag_name}{attribute_text}>{join_html(children)}</{tag_name}>")


def render_secondary_text(text: str) -> Html:
    return render_tag("span", text, class_="lab-secondary")


def render_button(*children: str, **attributes: object) -> Html:
    """Render a button. A dict among `attributes` becomes JSON, as the page's script expects."""
    attributes = {
        name: json.dumps(value) if isinstance(value, dict) else value
        for name, value in attributes.items()
    }
    return render_tag("button", *children, **{"type": "button", "class_": "button"} | attributes)


def render_options(text_by_value: Mapping[str, str]) -> Html:
    return join_html(render_tag("option", text, value=key) for key, text in text_by_value.items())


def render_readout(name: str, value: object, text: str) -> Html:
    """Render an <output> that displays `text` and holds `value` as JSON in `data-value`."""
    return render_tag("output", text, name=name, data_value=json.dumps(value), aria_live="off")


def render_definitions(entries: Iterable[tuple[str, str]]) -> Html:
    items = (
        render_tag("div", render_tag("dt", term), render_tag("dd", definition))
        for term, definition in entries
    )
    return render_tag("dl", *items, class_="lab-definitions")


def render_table(
    label: str, headings: Sequence[str], rows: Iterable[Sequence[str]], *extra_head_rows: Html
) -> Html:
    """Render a table that scrolls horizontally, also by keyboard. Column 0 holds row headers."""
    head = render_tag("tr", *(render_tag("th", heading, scope="col") for heading in headings))
    return render_table_frame(label, [head, *extra_head_rows], rows)


def render_table_frame(
    label: str, head_rows: Iterable[Html], rows: Iterable[Sequence[str]]
) -> Html:
    """Render a table like `render_table`, from the <tr> elements of its head."""
    body = (
        render_tag(
            "tr",
            render_tag("th", heading, scope="row"),
            *(render_tag("td", cell) for cell in cells),
        )
        for heading, *cells in rows
    )
    table = render_tag("table", render_tag("thead", *head_rows), render_tag("tbody", *body))
    return render_tag(
        "div", table, class_="table-frame", tabindex=0, role="group", aria_label=label
    )
