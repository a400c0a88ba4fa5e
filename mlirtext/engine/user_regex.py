"""Searches with a regex that a user wrote, which may be one that backtracks for ever."""

import re
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

# The processor time that a search may take: this, and as much again for each million characters.
SECONDS = 1


def _give_up(*_: object) -> NoReturn:
    raise TimeoutError("a regular expression takes too long; take out repetitions that can match the same text")


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raises `TimeoutError` after that much processor time. Only a signal stops `re`, and only in the main thread."""
    if not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGVTALRM, _give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, handler or signal.SIG_DFL)


def is_found(pattern: str, text: str) -> bool:
    """Raises `re.error` or `TimeoutError`."""
    with time_limit(SECONDS * (1 + len(text) / 1e6)):
        return _search(pattern, text)


def _search(pattern: str, text: str) -> bool:
    try:
        return re.search(pattern, text) is not None
    except (RecursionError, OverflowError) as error:
        raise re.error("the regular expression is too large") from error
