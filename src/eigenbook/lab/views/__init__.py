"""Render the lab's import report, results and plots as HTML and SVG."""
