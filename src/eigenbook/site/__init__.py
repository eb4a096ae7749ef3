"""Render a loaded book into a directory of static files."""

from eigenbook.site.build import build_site, render_site

__all__ = ["build_site", "render_site"]
