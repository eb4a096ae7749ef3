"""Measure the cumulative layout shift while a chapter loads and Python starts."""

from collections.abc import Iterator

from playwright.sync_api import Page

from benchmarks.common.environment import THROTTLED_SERVER, Environment
from benchmarks.common.report import Result
from harness.server import serve_directory

_SCENARIOS = ("at its top", "by a link to its last section", "by a reload there")


def _measure_layout_shift(page: Page) -> float:
    """Return the layout shift until shortly after the first simulator is live."""
    page.evaluate("metrics.firstLiveTime")
    page.wait_for_timeout(200)
    return float(page.evaluate("metrics.layoutShift"))


def run_benchmark(environment: Environment) -> Iterator[Result]:
    paths = environment.get_chapter_paths("en")[::2] + environment.get_chapter_paths("ko")[1::2]
    shifts: dict[str, list[float]] = {}  # by path, one for each of _SCENARIOS
    with serve_directory(environment.site, **THROTTLED_SERVER) as server:
        server.precompress_files()
        for path in paths:
            with environment.open_page() as page:
                page.goto(server.url + path, wait_until="commit")
                shifts[path] = [_measure_layout_shift(page)]
                section_id = page.locator(".prose h2[id]").last.get_attribute("id")
            with environment.open_page() as page:
                page.goto(f"{server.url}{path}#{section_id}", wait_until="commit")
                shifts[path].append(_measure_layout_shift(page))
                page.reload(wait_until="commit")
                shifts[path].append(_measure_layout_shift(page))

    for index, scenario in enumerate(_SCENARIOS):
        shift, path = max((shifts[path][index], path) for path in paths)
        note = f"largest of {len(paths)} chapters" + (f": {path}" if shift else "")
        yield Result(f"layout shift, opened {scenario}", shift, "", note=note)
