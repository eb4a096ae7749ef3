"""The browser's Python runtime: Pyodide, NumPy and this package, as static files."""
