"""Convert Matplotlib's SVG into markup that can be inlined in a page of either theme."""

import re
from collections.abc import Mapping
from xml.etree import ElementTree

from eigenbook.book import palette

_CSS_PROPERTIES = {**palette.PROPERTIES, "#000000": "--ink", "#ffffff": "--paper"}
_PIXELS_PER_POINT = 1.25


def convert_to_inline_svg(svg: str, id_prefix: str, class_name: str) -> str:
    """Return `svg` with theme colours, `class_name`, and ids that start with `id_prefix`."""
    root = ElementTree.fromstring(svg)
    root.set("class", class_name)
    referenced_ids = dict.fromkeys(re.findall(r'(?:url\(|href=")#([^)"]+)', svg))
    new_ids = {old_id: f"{id_prefix}-{index}" for index, old_id in enumerate(referenced_ids)}
    for element in root.iter():
        element.tag = _strip_namespace(element.tag)
        # A style element would apply to the whole page. The site's style sheet has its two rules.
        element[:] = [
            child for child in element if _strip_namespace(child.tag) not in ("metadata", "style")
        ]
        if element.get("id") not in new_ids:
            element.attrib.pop("id", None)
        attributes = {_strip_namespace(name): value for name, value in element.items()}
        element.attrib = {
            name: _convert_attribute(name, value, new_ids) for name, value in attributes.items()
        }
        element.tail = None
        element.text = element.text if (element.text or "").strip() else None
    for dimension in ("width", "height"):
        points = float(root.attrib[dimension].removesuffix("pt"))
        root.set(dimension, f"{points * _PIXELS_PER_POINT:.0f}")
    return ElementTree.tostring(root, encoding="unicode")


def _strip_namespace(name: str) -> str:
    return name.rpartition("}")[2]


def _convert_attribute(name: str, value: str, new_ids: Mapping[str, str]) -> str:
    if name == "id":
        return new_ids[value]
    if name in ("d", "x", "y"):  # truncate coordinates to two decimals
        return " ".join(re.sub(r"(\.\d\d)\d+(?![\de])", r"\1", value).split())
    if name == "style":
        value = re.sub(r"font-family:[^;]*;? ?", "", value)
        value = re.sub(r"#[0-9a-f]{6}\b", _convert_color, value)
    return re.sub(r"(?<=#)[\w.-]+", lambda match: new_ids.get(match[0], match[0]), value)


def _convert_color(match: re.Match[str]) -> str:
    color = match[0]
    return f"var({_CSS_PROPERTIES[color]})" if color in _CSS_PROPERTIES else color
