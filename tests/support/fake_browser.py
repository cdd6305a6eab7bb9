"""A command for the BROWSER variable that records the URLs it is given."""

from pathlib import Path


def create_fake_browser(directory: Path) -> tuple[Path, Path]:
    """Return (executable, log_path). The executable appends one URL per call to the log."""
    executable, log_path = directory / "fake-browser", directory / "opened-urls.txt"
    executable.write_text(f'#!/bin/sh\necho "$1" >> "{log_path}"\n')
    executable.chmod(0o755)
    log_path.touch()
    return executable, log_path
