"""Runs a module as a child of the supervisor: `python -m telerehab.commands.child NICENESS MODULE ...`."""

import os
import runpy
import signal
import sys
import threading


def _die_with_supervisor() -> None:
    # The supervisor never writes to this pipe, and however it ends, the pipe closes.
    os.read(sys.stdin.fileno(), 1)
    os.killpg(os.getpid(), signal.SIGKILL)


def main() -> None:
    _, niceness, *sys.argv = sys.argv
    os.nice(int(niceness))
    threading.Thread(target=_die_with_supervisor, daemon=True).start()
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    main()
