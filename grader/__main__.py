"""The start of the `grader` command. Most of a `check` is spent importing, so that is made cheap first."""

import gc
import os
import sys


def main() -> None:
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # Looking for them reads every installed package.
    gc.set_threshold(200_000)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")  # A console may lack subscripts.
    from .cli import run

    status = run(sys.argv[1:])
    gc.freeze()  # Nothing needs collecting on the way out.
    sys.exit(status)


if __name__ == "__main__":
    main()
