"""The command line: a file for each command."""

# `signal` only adds enums to this, and making them takes a hundredth of a small run.
import _signal as signal  # type: ignore[import-not-found]
import gc
import os
import sys
from typing import NoReturn

from ..regex_cache import cached_regexes


def _reopen_closed_streams() -> None:
    """Input or output then fails as on any bad descriptor, and messages go nowhere."""
    for name, access, mode in (("stdin", os.O_WRONLY, "r"), ("stdout", os.O_RDONLY, "w"), ("stderr", os.O_WRONLY, "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, access), mode))


def exit_status() -> int:
    """Run the process's command line."""
    gc.set_threshold(100_000, 20, 20)  # Nothing that start-up makes is garbage.
    # As an exception, termination removes a temporary file on its way out.
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(getattr(signal, name), lambda number, _: sys.exit(128 + number))
    _reopen_closed_streams()
    with cached_regexes():
        from .group import run

        status = run(sys.argv[1:])
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            # The reader has gone. Without this, Python would complain of it once more as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    return status


# CPython takes the memory for frames in blocks of 16 KB, and maps and unmaps one at each call across a block's end.
# That can make a loop twenty times as slow. One large frame gets a block with room for all the others.
exit_status.__code__ = exit_status.__code__.replace(co_stacksize=1 << 15)


def main() -> NoReturn:
    status = exit_status()
    from ..rules.plugins import loaded_plugins

    if loaded_plugins:
        sys.exit(status)
    # All is written, and taking the interpreter apart would add a fortieth to a small run.
    os._exit(status)
