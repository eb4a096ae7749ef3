"""Measure the gzipped bytes until a chapter is readable, with its fonts and first frames."""

from collections.abc import Iterator
from statistics import median

from benchmarks.common.environment import DESKTOP, THROTTLED_SERVER, Environment
from benchmarks.common.report import Result
from harness.server import serve_directory

PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True}


def run_benchmark(environment: Environment) -> Iterator[Result]:
    layout_shifts = {}
    # The worker's script is stalled, so only the page's own files are counted.
    with serve_directory(
        environment.site, **THROTTLED_SERVER, stalled=["*python-worker*"]
    ) as server:
        server.precompress_files()
        for language in environment.book.editions:
            sizes_kb = {}
            for path in environment.get_chapter_paths(language):
                for screen, options in [("phone", PHONE), ("desktop", DESKTOP)]:
                    with environment.open_page(service_workers="block", **options) as page:
                        server.log.clear()
                        page.goto(server.url + path)
                        page.evaluate("document.fonts.ready.then(() => {})")
                        sizes_kb[path] = server.bytes_sent / 1000
                        page.wait_for_timeout(100)
                        layout_shifts[f"{path}, {screen}"] = page.evaluate("metrics.layoutShift")
            largest_path = max(sizes_kb, key=sizes_kb.__getitem__)
            for name, size in [
                (f"{language}, median", median(sizes_kb.values())),
                (largest_path, sizes_kb[largest_path]),
            ]:
                yield Result(f"bytes until readable, {name}", size, "kB")
    worst_case = max(layout_shifts, key=layout_shifts.__getitem__)
    yield Result("layout shift, worst chapter", layout_shifts[worst_case], "", note=worst_case)
