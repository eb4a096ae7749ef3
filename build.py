"""Build the book in this directory into `site/`."""

import sys
from pathlib import Path

if __name__ == "__main__":
    root = Path(__file__).resolve().parent
    sys.path.insert(0, str(root / "src"))
    from eigenbook.cli import main

    sys.exit(main(["build", str(root), "-o", str(root / "site"), *sys.argv[1:]]))
