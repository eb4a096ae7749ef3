"""Code that runs inside Pyodide. The build reads these files and never imports them."""
