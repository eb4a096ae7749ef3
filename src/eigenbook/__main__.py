"""Run the `eigenbook` command as `python -m eigenbook`."""

import sys

from eigenbook.cli import main

sys.exit(main())
