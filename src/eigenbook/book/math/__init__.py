"""Typeset LaTeX formulas."""
