"""Benchmark results and their formatting."""

import math
import os
import platform
import re
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from pathlib import Path


@dataclass(frozen=True)
class Result:
    """One measured value, which prints as a row of the report."""

    name: str
    value: float
    unit: str
    _: KW_ONLY
    note: str = ""

    def __str__(self) -> str:
        value = f"{self.value:,.0f}" if abs(self.value) >= 100 else f"{self.value:.3g}"
        return f"  {self.name:<62}{value:>8} {self.unit:<3}  {self.note}".rstrip()


def compute_p95(values: Iterable[float]) -> float:
    """Return the 95th percentile of `values`, by the nearest-rank method."""
    sorted_values = sorted(values)
    return sorted_values[math.ceil(0.95 * len(sorted_values)) - 1]


def describe_platform(browser_version: str) -> str:
    """Return one line that names the processor, its load, the system, the browser and Python."""
    cpu_info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpu_info.read_text()) if cpu_info.exists() else None
    load = f", load {os.getloadavg()[0]:.1f}" if hasattr(os, "getloadavg") else ""
    return (
        f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores{load}; "
        f"{platform.system()}; {browser_version}; Python {platform.python_version()}"
    )
