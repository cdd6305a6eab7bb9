"""Sentences, errors and progress on a terminal or in a log."""

import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Thread

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_PROGRESS_DELAY_SECONDS = 1.0
_TERMINAL_INTERVAL_SECONDS = 0.2
_LOG_INTERVAL_SECONDS = 5.0
_CLEAR_LINE = "\r\x1b[K"


def remove_control_characters(text: str) -> str:
    """Keep names in a file from moving the cursor or changing the terminal's colors."""
    return _CONTROL_CHARACTERS.sub(" ", text)


def print_note(text: str) -> None:
    print(remove_control_characters(" ".join(text.split())), file=sys.stderr)


def print_error(text: str) -> None:
    print_note(f"gnb: error: {text}")


@contextmanager
def show_progress(
    label: str,
    delay_seconds: float = _PROGRESS_DELAY_SECONDS,
    log_interval_seconds: float = _LOG_INTERVAL_SECONDS,
) -> Iterator[Callable[[float], None]]:
    """Report on standard error a block that takes long. Yield a callback for the fraction done."""
    start, is_done, fractions = time.monotonic(), Event(), list[float]()
    is_terminal = sys.stderr.isatty()

    def report_until_done() -> None:
        timeout = delay_seconds
        while not is_done.wait(timeout):
            percentage = f" {fractions[-1]:.0%}" if fractions else ""
            line = f"{label}...{percentage} ({time.monotonic() - start:.0f} s)"
            print(_CLEAR_LINE + line if is_terminal else line + "\n", end="", file=sys.stderr)
            sys.stderr.flush()
            timeout = _TERMINAL_INTERVAL_SECONDS if is_terminal else log_interval_seconds
        if is_terminal:
            print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)

    thread = Thread(target=report_until_done, daemon=True)
    thread.start()
    try:
        yield fractions.append
    finally:
        is_done.set()
        thread.join()
