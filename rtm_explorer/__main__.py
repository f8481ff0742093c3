"""The `rtm-explorer` command as a process of its own."""

import atexit
import gc
import os
import sys


def main() -> None:
    if sys.argv[1:] and not sys.argv[1].startswith("-"):  # A command, and not the app.
        # As usual, the collector would search the libraries and the documents over and over.
        gc.set_threshold(1_000_000)
        # Commands use no threads of BLAS, which would spin for a quarter of a second as it loads.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    atexit.register(gc.freeze)  # Or it searches them once more as the process ends.
    from rtm_explorer import cli

    cli.main()


if __name__ == "__main__":
    main()
