"""Time from a click on Run until the output is in the page, with no hover to preload Python."""

from collections.abc import Iterator
from heapq import nlargest
from statistics import median

from playwright.sync_api import BrowserContext, Locator

from benchmarks.common.environment import THROTTLED_SERVER, Environment
from benchmarks.common.navigation import follow_link, open_chapter
from benchmarks.common.report import Result
from harness.server import serve_directory

CHAPTER_PATH = "en/components.html"
_SLOWEST_CELL_COUNT = 3  # named in the report
_RUN_CELL = """(cell) => new Promise((resolve) => {
  const startTime = performance.now();
  cell.querySelector("[data-action=run]").click();
  new MutationObserver(() => resolve([performance.now() - startTime, cell.dataset.state]))
    .observe(cell, { attributeFilter: ["data-state"] });
})"""


def _measure_run_ms(cell: Locator) -> float:
    milliseconds, state = cell.evaluate(_RUN_CELL)
    if state != "done":
        raise RuntimeError(f"{cell.get_attribute('data-cell')}: {cell.inner_text()}")
    return float(milliseconds)


def _measure_first_runs(context: BrowserContext, url: str) -> tuple[float, ...]:
    """Return the seconds to run the first cell on one visit, and the last cell on another."""
    seconds = []
    for index in (0, -1):
        with context.new_page() as page:
            open_chapter(page, url)
            page.wait_for_timeout(300)
            seconds.append(_measure_run_ms(page.locator(".cell[id]").nth(index)) / 1000)
    return tuple(seconds)


def run_benchmark(environment: Environment) -> Iterator[Result]:
    stock_seconds = environment.stock_visits.cached.seconds
    with (
        serve_directory(environment.site, **THROTTLED_SERVER) as server,
        environment.open_persistent_context() as context,
    ):
        server.precompress_files()
        _, *visits = (
            _measure_first_runs(context, server.url + CHAPTER_PATH)
            for _ in range(environment.run_count + 1)
        )
        for position, times in zip(("first", "last"), zip(*visits, strict=True), strict=True):
            note = f"{median(times):.3f} s; stock page {stock_seconds:.3f} s"
            name = f"first Run with a warm cache, on the {position} cell"
            yield Result(name, median(times) / stock_seconds, "×", note=note)

        page = context.new_page()
        rerun_times = {}
        for index, path in enumerate(environment.get_chapter_paths()):
            (follow_link if index else open_chapter)(page, server.url + path)
            for cell in page.locator("[data-cell]").all():
                _, *times_ms = (_measure_run_ms(cell) for _ in range(4))
                rerun_times[cell.get_attribute("data-cell")] = median(times_ms)

    note = f"{len(rerun_times)} cells"
    yield Result("later Run, median cell", median(rerun_times.values()), "ms", note=note)
    slowest_labels = nlargest(_SLOWEST_CELL_COUNT, rerun_times, key=rerun_times.__getitem__)
    note = ", ".join(f"{label} {rerun_times[label]:.0f}" for label in slowest_labels)
    yield Result("later Run, slowest cell", max(rerun_times.values()), "ms", note=note)
