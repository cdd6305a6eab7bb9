"""`python -m gnb.cli` runs the `gnb` command."""

import sys

from gnb.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
