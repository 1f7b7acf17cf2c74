"""The `tileproof` command."""

import signal
import sys

from . import _native


def main() -> None:
    """Runs the command, and exits with its status."""
    # Python would hold an interrupt back until the command had ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.run(["tileproof", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
