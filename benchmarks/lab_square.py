"""Compare the lab with the stock page on a square table."""

from collections.abc import Iterator

from benchmarks.common.environment import Environment
from benchmarks.common.large_tables import compare_with_stock
from benchmarks.common.report import Result


def run_benchmark(environment: Environment) -> Iterator[Result]:
    yield from compare_with_stock(environment, 2_000, 2_000)
