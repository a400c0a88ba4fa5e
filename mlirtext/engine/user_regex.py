"""Searches with a regex that a user wrote, which may be one that backtracks for ever."""

import re
import signal
import threading
from typing import NoReturn

from ..syntax.regex import POSIX_CLASSES

# The processor time that a search may take: this, and as much again for each million characters.
SECONDS = 1


def with_posix_classes(pattern: str) -> str:
    """`pattern` with each `[:digit:]` and the like spelt as Python reads it."""
    return re.sub(r"\[:([a-z]++):\]", lambda found: POSIX_CLASSES.get(found[1], found[0]), pattern)


def _give_up(*_: object) -> NoReturn:
    raise TimeoutError("a regular expression takes too long; take out repetitions that can match the same text")


def is_found(pattern: str, text: str) -> bool:
    """Raises `re.error` or `TimeoutError`. Only a signal stops `re`, and only the main thread gets signals."""
    if not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
        return _search(pattern, text)
    handler = signal.signal(signal.SIGVTALRM, _give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS * (1 + len(text) / 1e6))
    try:
        return _search(pattern, text)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, handler or signal.SIG_DFL)


def _search(pattern: str, text: str) -> bool:
    try:
        return re.search(pattern, text) is not None
    except (RecursionError, OverflowError) as error:
        raise re.error("the regular expression is too large") from error
