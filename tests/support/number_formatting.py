"""Format numbers in the notation of the chapters' Markdown."""

from fractions import Fraction

import numpy as np

CARDINALS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty"
)


def format_cardinal(value):
    """Return the English word for the integer `value`, from 0 to 20."""
    return CARDINALS.split()[value]


def format_values(values, format_spec="zg"):
    return ", ".join(format(value, format_spec) for value in np.round(values, 9).tolist())


def format_point(values, format_spec="zg"):
    return f"({format_values(values, format_spec)})"


def format_matrix(rows):
    body = r" \\ ".join(format_values(row).replace(",", " &") for row in rows)
    return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"


def format_fraction(value):
    return str(Fraction(value).limit_denominator(100))
