"""Measure memory growth over three rounds, each of 2,000 moves and twenty chapter changes."""

from collections.abc import Iterator
from itertools import cycle, islice

from playwright.sync_api import Page

from benchmarks.common.environment import Environment
from benchmarks.common.navigation import follow_link, open_chapter
from benchmarks.common.report import Result
from harness.server import serve_directory

_MOVE_SLIDER = """async () => {
  const slider = document.querySelector("figure[data-simulator] input[type=range]");
  for (let i = 0; i < 2000; i++) await moves.applyMove(slider, i, 2000);
}"""
# The program break is the peak allocation of Python and NumPy.
_GET_PYTHON_HEAP_SIZE = """globalThis[Symbol.for("eigenbook.python")].shared
  .call("pyodide.code:eval_code", "import ctypes; ctypes.CDLL(None).sbrk(0)")"""


def _measure_memory(page: Page) -> dict[tuple[str, str], float]:
    """Return each memory counter after garbage collection, by (name, unit)."""
    page.wait_for_timeout(1000)
    devtools = page.context.new_cdp_session(page)
    for _ in range(3):
        devtools.send("HeapProfiler.collectGarbage")
    counters = devtools.send("Memory.getDOMCounters")
    return {
        ("Python's heap", "MB"): page.evaluate(_GET_PYTHON_HEAP_SIZE) / 1e6,
        ("the page's heap", "MB"): devtools.send("Runtime.getHeapUsage")["usedSize"] / 1e6,
        ("DOM nodes", ""): counters["nodes"],
        ("event listeners", ""): counters["jsEventListeners"],
    }


def run_benchmark(environment: Environment) -> Iterator[Result]:
    start_path = "en/components.html"
    other_paths = [path for path in environment.get_chapter_paths() if path != start_path]
    rounds = []
    with serve_directory(environment.site) as server, environment.open_page() as page:
        open_chapter(page, server.url + start_path)
        for _ in range(3):
            page.evaluate(_MOVE_SLIDER)
            for path in [*islice(cycle(other_paths), 19), start_path]:
                follow_link(page, server.url + path)
            rounds.append(_measure_memory(page))
    for name, unit in rounds[0]:
        values = [counters[name, unit] for counters in rounds]
        note = " → ".join(f"{value:,.1f}".removesuffix(".0") for value in values)
        growth = 100 * (values[2] / values[1] - 1)
        yield Result(f"{name}, growth in the last round", growth, "%", note=f"{note} {unit}")
