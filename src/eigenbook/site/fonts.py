"""The font files, copied unchanged from their npm packages, and their @font-face rules."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from pathlib import Path

from eigenbook.book.model import Book
from eigenbook.toolchain.cache import compute_digest
from eigenbook.toolchain.node import get_node_modules

_SERIF_PACKAGE = "@fontsource-variable/source-serif-4"
_SANS_PACKAGE = "pretendard"
_MONO_PACKAGE = "@fontsource/jetbrains-mono"
PACKAGES = ("katex", _SERIF_PACKAGE, _SANS_PACKAGE, _MONO_PACKAGE)

# Code points that a simulator or a reader may add: Latin, Greek, punctuation and mathematics.
_BASE_CODE_POINTS = frozenset([*range(0x20, 0x100), *range(0x391, 0x3CA), *range(0x2010, 0x2300)])


@dataclass(frozen=True)
class Face:
    family: str
    file: Path
    weight: str = "400"
    style: str = "normal"
    unicode_range: str = ""

    @cached_property
    def data(self) -> bytes:
        return self.file.read_bytes()

    @cached_property
    def name(self) -> str:
        """The file's path under `assets/`."""
        return f"fonts/{self.file.stem.replace('.', '-')}-{compute_digest(self.data)}.woff2"

    @cached_property
    def characters(self) -> frozenset[int]:
        spans = re.findall(r"U\+(\w+)(?:-(\w+))?", self.unicode_range)
        return frozenset(
            {*range(int(first, 16), int(last or first, 16) + 1) for first, last in spans}
        )

    @property
    def css(self) -> str:
        range_rule = (
            f";unicode-range:{self.unicode_range.replace(' ', '')}" if self.unicode_range else ""
        )
        return (
            f'@font-face{{font-family:"{self.family}";font-style:{self.style};'
            f'font-weight:{self.weight};font-display:swap;src:url({self.name}) format("woff2")'
            f"{range_rule}}}"
        )


def select_faces(book: Book) -> list[Face]:
    """Return the faces to publish, without the Pretendard subsets that `book` does not use."""
    code_points = set(_BASE_CODE_POINTS) | _collect_code_points(
        str((book.settings.title, book.settings.subtitle))
    )
    for edition in book.editions.values():
        code_points |= _collect_code_points(str(edition.labels))
        for chapter in edition.all_chapters:
            code_points |= _collect_code_points(chapter.title.text) | _collect_code_points(
                chapter.html
            )
    return [
        face
        for face in _list_all_faces()
        if face.family != "Pretendard" or not code_points.isdisjoint(face.characters)
    ]


@lru_cache(maxsize=512)
def _collect_code_points(text: str) -> frozenset[int]:
    return frozenset(map(ord, set(text)))


@cache
def read_katex_css() -> str:
    """Return KaTeX's stylesheet without its @font-face rules."""
    return re.sub(r"@font-face\{.*?\}", "", _read_package_file("katex/dist/katex.min.css"))


def _read_package_file(path: str) -> str:
    return (get_node_modules() / path).read_text()


@cache
def _list_all_faces() -> list[Face]:
    return [*_list_latin_faces(), *_list_pretendard_faces(), *_list_katex_faces()]


def _list_latin_faces() -> Iterator[Face]:
    ranges = json.loads(_read_package_file(f"{_SERIF_PACKAGE}/unicode.json"))
    for subset in ("greek", "latin-ext", "latin"):
        for style in ("normal", "italic"):
            file = (
                get_node_modules()
                / _SERIF_PACKAGE
                / f"files/source-serif-4-{subset}-wght-{style}.woff2"
            )
            yield Face("Source Serif 4", file, "200 900", style, ranges[subset])
    ranges = json.loads(_read_package_file(f"{_MONO_PACKAGE}/unicode.json"))
    for subset in ("greek", "latin"):
        file = (
            get_node_modules() / _MONO_PACKAGE / f"files/jetbrains-mono-{subset}-400-normal.woff2"
        )
        yield Face("JetBrains Mono", file, unicode_range=ranges[subset])


def _list_pretendard_faces() -> Iterator[Face]:
    directory = get_node_modules() / _SANS_PACKAGE / "dist/web/static/woff2-dynamic-subset"
    css = _read_package_file(f"{_SANS_PACKAGE}/dist/web/static/Pretendard-Regular.css")
    for number, characters in re.findall(r"subset\.(\d+)\.woff2.*?range: (.*?);", css, re.DOTALL):
        for name, weight in (("Regular", "400"), ("SemiBold", "600")):
            file = directory / f"Pretendard-{name}.subset.{number}.woff2"
            face = Face("Pretendard", file, weight, unicode_range=characters)
            yield face
            if ord("e") in face.characters:
                yield replace(face, family="Pretendard Latin")


def _list_katex_faces() -> Iterator[Face]:
    for file in sorted((get_node_modules() / "katex/dist/fonts").glob("*.woff2")):
        family, _, variant = file.stem.partition("-")
        weight = "700" if "Bold" in variant else "400"
        style = "italic" if "Italic" in variant else "normal"
        yield Face(family, file, weight, style)
