"""Each module defines `run_benchmark(environment)`, which yields its results."""
