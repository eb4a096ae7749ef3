"""Compare the slowest shapes of ten million cells with a tall table."""

from collections.abc import Iterator

from benchmarks.common.environment import Environment
from benchmarks.common.large_tables import compare_with_tall
from benchmarks.common.report import Result


def run_benchmark(environment: Environment) -> Iterator[Result]:
    yield from compare_with_tall(environment, [(200_000, 50), (3_162, 3_162), (100, 100_000)])
