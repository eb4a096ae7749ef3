"""Measure the start-up time that `runtime/pyodide/lazy_random.py` saves."""

from collections.abc import Iterator
from functools import partial
from unittest.mock import patch

from benchmarks.common.environment import THROTTLED_SERVER, Environment, compute_median_visits
from benchmarks.common.report import Result
from benchmarks.startup import CHAPTER_PATH
from eigenbook.runtime import manifest
from eigenbook.runtime.base_archives import build_base_archives
from eigenbook.site import build_site
from harness.server import serve_directory


def run_benchmark(environment: Environment) -> Iterator[Result]:
    eager_site = environment.create_temporary_directory() / "site"
    build_eager_archives = partial(build_base_archives, lazy_random=False)
    with patch.object(manifest, "build_base_archives", build_eager_archives):
        build_site(environment.book, eager_site)

    lazy_runs, eager_runs = [], []
    with (
        serve_directory(environment.site, **THROTTLED_SERVER) as lazy_server,
        serve_directory(eager_site, **THROTTLED_SERVER) as eager_server,
    ):
        lazy_server.precompress_files()
        eager_server.precompress_files()
        for _ in range(environment.run_count):
            lazy_runs.append(environment.measure_visits(lazy_server, CHAPTER_PATH))
            eager_runs.append(environment.measure_visits(eager_server, CHAPTER_PATH))

    lazy_visits, eager_visits = map(compute_median_visits, (lazy_runs, eager_runs))
    for name, lazy_visit, eager_visit in zip(
        lazy_visits._fields, lazy_visits, eager_visits, strict=True
    ):
        saving = 100 * (1 - lazy_visit.seconds / eager_visit.seconds)
        note = f"{lazy_visit.seconds:.3f} s with it, {eager_visit.seconds:.3f} s without"
        yield Result(f"time saved on the {name} visit", saving, "%", note=note)
    byte_count = eager_visits.first.byte_count - lazy_visits.first.byte_count
    yield Result("bytes saved on the first visit", byte_count / 1000, "kB")
