"""Run a figure script with Matplotlib in the book's style, inside a worker."""

import io
import warnings
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from inspect import signature
from pathlib import Path
from typing import Any

import matplotlib.style
from cycler import cycler
from matplotlib import font_manager
from matplotlib.figure import Figure

from eigenbook.book import palette
from eigenbook.book.execution.inline_svg import convert_to_inline_svg
from eigenbook.book.execution.local_imports import allow_imports_from
from eigenbook.book.execution.scripts import locate_errors, run_script
from eigenbook.book.search_path import SearchPath
from eigenbook.errors import BookError, Diagnostic, format_unknown_name

_STYLE: dict[str, Any] = {
    "svg.fonttype": "none",  # emit text elements, which the browser renders in the page's font
    "svg.hashsalt": "eigenbook",
    "font.family": ["Pretendard", "DejaVu Sans"],
    "font.size": 12,
    "mathtext.fontset": "custom",
    "mathtext.rm": "Pretendard",
    "mathtext.it": "DejaVu Sans:italic",
    "mathtext.bf": "Pretendard:semibold",
    "mathtext.cal": "DejaVu Sans:italic",
    "text.color": palette.INK,
    "figure.facecolor": "none",
    "figure.constrained_layout.hspace": 0.07,
    "axes.facecolor": "none",
    "axes.edgecolor": palette.MUTED,
    "axes.labelcolor": palette.INK,
    "axes.titlesize": 11.5,
    "axes.titleweight": 600,
    "axes.prop_cycle": cycler(color=palette.GROUPS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "xtick.color": palette.MUTED,
    "ytick.color": palette.MUTED,
    "xtick.labelsize": 11,
    "ytick.labelsize": 11,
    "grid.color": palette.RULE,
    "legend.frameon": False,
    "legend.fontsize": 11,
    "legend.handletextpad": 0.3,
    "lines.linewidth": 1.6,
}


class _FigureLabels(dict[str, str]):
    def __missing__(self, key: str) -> str:
        raise LookupError(
            f"{format_unknown_name('label', key, self)}: add it to this figure's label file"
        )


@cache
def _register_fonts(node_modules: Path) -> None:
    """Measure text in the page's font, which has Hangul regardless of the system's fonts."""
    directory = node_modules / "pretendard" / "dist" / "public" / "static"
    for weight in ("Regular", "SemiBold"):
        font_manager.fontManager.addfont(directory / f"Pretendard-{weight}.otf")
    # The fallback font has no semibold weight, so register its bold under that weight.
    fonts = font_manager.fontManager.ttflist
    bold_fonts = [font for font in fonts if font.name == "DejaVu Sans" and font.weight == 700]
    fonts += [replace(font, weight=600) for font in bold_fonts]


def plot_figure(
    search_path: SearchPath,
    path: Path,
    labels: Mapping[str, str],
    id_prefix: str,
    node_modules: Path,
) -> str:
    """Call `draw(labels)` of the script at `path`. Return SVG whose ids start with `id_prefix`.

    If `draw` has a `narrow` parameter, a second SVG follows, which replaces the first on a phone.
    """
    _register_fonts(node_modules)
    with (
        matplotlib.style.context(["default", _STYLE]),
        warnings.catch_warnings(),
        allow_imports_from(path.parent),
        locate_errors(search_path, path),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser has fallback fonts
        draw = getattr(run_script(search_path, path), "draw", lambda labels: None)
        layouts: dict[str, dict[str, bool]] = {"only": {}}
        if "narrow" in signature(draw).parameters:
            layouts = {"broad": {"narrow": False}, "narrow": {"narrow": True}}
        svgs = []
        for layout, options in layouts.items():
            figure = draw(_FigureLabels(labels), **options)
            if not isinstance(figure, Figure):
                message = "this file must define draw(words), which returns a Matplotlib Figure"
                raise BookError([Diagnostic(search_path.get_location(path, 1), message)])
            buffer = io.StringIO()
            figure.savefig(buffer, format="svg", dpi=192, metadata={"Date": None})
            svgs.append(convert_to_inline_svg(buffer.getvalue(), id_prefix + layout[0], layout))
    return "".join(svgs)
