"""The `dobutsu` command."""

import signal
import sys

from ._native import run_command


def main() -> int:
    # Python's handler would only note a Ctrl-C, for code that never runs until the command ends.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run_command(["dobutsu", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
