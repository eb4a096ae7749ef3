"""Measure the evidence that a row is a statistic of a run of other rows.

Evidence is -log10 of the probability that a data row matches as closely by chance. A match counts
for little where values are coarse, as in ratings from 1 to 5, or where many rows would match.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from eigenbook.array_types import Array

_MAX_CHANCE = 0.15  # a column in which a match is more probable provides no evidence
_MISMATCH_PENALTY = 0.7
_MAX_SAMPLE_ROW_COUNT = 500


class StatisticMatch(NamedTuple):
    statistic: str
    run_length: int
    evidence: float


class _Expectation(NamedTuple):
    """Each array has one row per column of the table, and one column per run."""

    statistic: str
    values: Array
    tolerance: Array | float  # in addition to the rounding of the tested cell
    is_informative: NDArray[np.bool_] | bool = True


def find_rounding_steps(values: Array) -> Array:
    """Return the largest power of ten that divides each value, from 1e-6 to 1; otherwise 0."""
    steps = np.zeros(values.shape)
    for digit_count in range(6, -1, -1):
        scaled = values * 10.0**digit_count
        steps[np.abs(scaled - np.rint(scaled)) < 1e-7] = 10.0**-digit_count
    return steps


class StatisticMatcher:
    def __init__(self, values: Array) -> None:
        """`values` has shape (columns, rows), and each column has a number."""
        self._sample = values[:, :: values.shape[1] // _MAX_SAMPLE_ROW_COUNT + 1]
        ordered = np.sort(self._sample, axis=1)  # NaN is last
        counts = np.isfinite(ordered).sum(axis=1, keepdims=True)
        low, self._center, high = (
            np.take_along_axis(ordered, counts * quarter // 4, axis=1) for quarter in (1, 2, 3)
        )
        spread = np.fmax.reduce(ordered, axis=1, keepdims=True) - ordered[:, :1]
        self._width = np.where(high > low, 1.8 * (high - low), spread / 4)  # 1 / peak density
        steps = np.sort(np.where(np.isnan(self._sample), np.nan, find_rounding_steps(self._sample)))
        self._data_step = np.take_along_axis(steps, counts // 2, axis=1)

    def scan_rows(self, values: Array) -> Array:
        """Return, for each row of `values` but the first, its evidence against all earlier rows."""
        actual = values[:, 1:]
        step = find_rounding_steps(actual)
        expectations = self._accumulate(values[:, :-1])
        evidence: Array = np.max(
            [self._compare(actual, step, expectation) for expectation in expectations], axis=0
        )
        return evidence

    def match_row(
        self, row: Array, earlier_values: Array, runs: list[Array], named_statistic: str | None
    ) -> StatisticMatch | None:
        """Return the best match of `row`, shape (columns,), or None.

        Sums, means and extremes are tested on each final run of `earlier_values`, and all the
        statistics on each of `runs`. For the statistic that the row names, a match on one of `runs`
        is certain, and a multiple of ten may be rounded.
        """
        actual = row[:, None]
        step = find_rounding_steps(actual)
        if named_statistic:
            for power in 10.0 ** np.arange(1, 13):
                step[(actual % power == 0) & (np.abs(actual) >= 100 * power)] = power
        chance = (np.abs(self._sample - actual) <= step / 2).mean(axis=1, keepdims=True)
        chance -= 1 / self._sample.shape[1]  # the row itself
        tests = [
            (expectation, run.shape[1])
            for run in runs
            if run.shape[1] > 1
            for expectation in self._summarize(run)
        ]
        if earlier_values.shape[1]:
            tests += [(expectation, 0) for expectation in self._accumulate(earlier_values[:, ::-1])]
        is_duplicate = bool((earlier_values == actual).all(axis=0).any())
        best = None
        for expectation, run_length in tests:
            is_named = expectation.statistic == named_statistic
            if is_duplicate and not is_named and expectation.statistic in ("min", "max", "median"):
                continue
            evidence = self._compare(actual, step, expectation, chance, 1 if is_named else 2)
            if not run_length:  # any of many runs could have matched
                evidence[0] = -np.inf
                evidence -= np.log10(len(evidence))
            elif is_named and evidence[0] > -np.inf:
                evidence[0] = np.inf
            index = int(evidence.argmax())
            if evidence[index] > (best.evidence if best else -np.inf):
                length = run_length or index + 1
                best = StatisticMatch(expectation.statistic, length, float(evidence[index]))
        return best

    def _accumulate(self, values: Array) -> list[_Expectation]:
        """Return the statistics of each initial run of `values` that can be accumulated."""
        is_present = np.isfinite(values)
        counts = is_present.cumsum(axis=1)
        sums = np.where(is_present, values, 0).cumsum(axis=1)
        minima, maxima = np.fmin.accumulate(values, axis=1), np.fmax.accumulate(values, axis=1)
        varies = maxima - minima > 2 * self._data_step
        return [
            _Expectation("sum", sums, self._data_step * np.sqrt(counts), sums != 0),
            _Expectation("mean", sums / counts, self._data_step / np.sqrt(counts) / 2, varies),
            _Expectation("min", minima, 0, varies),
            _Expectation("max", maxima, 0, varies),
        ]

    def _summarize(self, run: Array) -> list[_Expectation]:
        """Return all the statistics of `run`, shape (columns, rows)."""
        ordered = np.sort(run, axis=1)
        count = np.isfinite(run).sum(axis=1, keepdims=True)

        def get_quantile(fraction: float) -> Array:
            position = np.maximum(count - 1, 0) * fraction
            below = np.take_along_axis(ordered, np.floor(position).astype(np.intp), axis=1)
            above = np.take_along_axis(ordered, np.ceil(position).astype(np.intp), axis=1)
            quantile: Array = below + (above - below) * (position % 1)
            return quantile

        total = np.nansum(run, axis=1, keepdims=True)
        mean, minimum, maximum = total / count, get_quantile(0), get_quantile(1)
        squares = np.nansum((run - mean) ** 2, axis=1, keepdims=True)
        sd, error = np.sqrt(squares / (count - 1)), self._data_step / np.sqrt(count) / 2
        statistics: list[tuple[str, Array, Array | float]] = [
            ("mean", mean, error),
            ("median", get_quantile(0.5), self._data_step / 2),
            ("min", minimum, 0),
            ("max", maximum, 0),
            ("sd", sd, error),
            ("sd", np.sqrt(squares / count), error),
            ("other", sd**2, 2 * sd * error),
            ("other", squares / count, 2 * sd * error),
            ("other", sd / np.sqrt(count), 0),
            ("other", sd / mean, 0),
            ("other", 100 * sd / mean, 100 * error / np.abs(mean)),
            ("other", maximum - minimum, 0),
            ("other", get_quantile(0.25), 0),
            ("other", get_quantile(0.75), 0),
        ]
        varies = maximum - minimum > 2 * self._data_step
        return [
            _Expectation("sum", total, self._data_step * np.sqrt(count), total != 0),
            _Expectation("count", count.astype(float), 0),
            *(_Expectation(*statistic, varies) for statistic in statistics),
        ]

    def _compare(
        self,
        actual: Array,
        step: Array,
        expected: _Expectation,
        observed_chance: Array | float = 0,
        min_column_count: int = 2,
    ) -> Array:
        """Return the evidence for each run; -inf where too few columns match."""
        error = np.abs(actual - expected.values)
        precision = step / 2 + 1e-9 * np.abs(actual)
        is_match = error <= precision + expected.tolerance
        match_count, count = is_match.sum(axis=0), np.isfinite(actual).sum(axis=0)
        # A total often has a mean or a ratio in some columns.
        has_enough = (
            match_count > count / 2 if expected.statistic == "sum" else match_count >= 0.75 * count
        )
        has_enough &= match_count >= min_column_count
        if not has_enough.any():
            return np.full(len(has_enough), -np.inf)
        width = np.maximum(self._width, np.abs(expected.values - self._center))
        chance = np.maximum(2 * np.maximum(error, precision) / width, observed_chance)
        is_evidence = is_match & expected.is_informative & (chance < _MAX_CHANCE)
        evidence = np.where(is_evidence, -np.log10(np.maximum(chance, 1e-6)), 0).sum(axis=0)
        return np.where(has_enough, evidence - _MISMATCH_PENALTY * (count - match_count), -np.inf)
