"""Quiz syntax, variants, answer keys and the grading of a response."""
