"""The entry point, which turns every expected failure into one line and an exit status."""

import io
import os
import signal
import sys
from collections.abc import Sequence

from gnb.cli.arguments import build_parser
from gnb.cli.terminal import print_error
from gnb.errors import GnbError
from gnb.i18n import _

# Lazy, so that `--help` does not wait for pandas and scikit-learn.
lazy from gnb.cli import commands

_SIGNAL_STATUS_BASE = 128


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command with `argv`, by default the process's arguments. Return the exit status."""
    arguments = build_parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # As an exception, the signal lets an unfinished output file be removed.
    previous_handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        commands.COMMANDS[arguments.command](arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has gone. Python would fail again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except GnbError as error:
        print_error(str(error))
        return 1
    except OSError as error:
        print_error(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        return 1
    except MemoryError:
        print_error(_("There is not enough memory for this file."))
        return 1
    except KeyboardInterrupt:
        print_error(_("Interrupted."))
        return _SIGNAL_STATUS_BASE + signal.SIGINT
    finally:
        signal.signal(signal.SIGTERM, previous_handler)
    return 0
