"""``python -m fakecoin`` is the ``fakecoin`` command."""

import sys

from fakecoin.cli import main

if __name__ == "__main__":
    sys.exit(main())
