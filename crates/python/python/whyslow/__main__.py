"""The `whyslow` command, and `python -m whyslow`."""

import signal
import sys
from typing import NoReturn

from whyslow import _native


def main() -> NoReturn:
    """Run the program, which ends the process."""
    # Python's handler would wait for the program to return. SIGPIPE stays ignored, as in any Rust program.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    _native.main(["whyslow", *sys.argv[1:]])


if __name__ == "__main__":
    main()
