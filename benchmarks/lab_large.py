"""Compare the lab with the stock page on a tall and a wide table of ten million cells."""

from collections.abc import Iterator

from benchmarks.common.environment import Environment
from benchmarks.common.large_tables import compare_with_stock
from benchmarks.common.report import Result


def run_benchmark(environment: Environment) -> Iterator[Result]:
    yield from compare_with_stock(environment, 20_000, 500)
    yield from compare_with_stock(environment, 500, 20_000)
