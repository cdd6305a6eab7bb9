"""The `gnb-explorer` command."""

import sys
from pathlib import Path

from streamlit.web import cli

_PACKAGE_DIRECTORY = Path(__file__).resolve().parents[1]


def main() -> None:
    """Run the app with its own configuration file. Arguments are passed to `streamlit run`."""
    installed_script = _PACKAGE_DIRECTORY / "_app" / "app.py"
    script = installed_script if installed_script.exists() else _PACKAGE_DIRECTORY.parent / "app.py"
    cli.main(["run", str(script), *sys.argv[1:]], prog_name="streamlit")
