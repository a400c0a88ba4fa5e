"""Keeps the programs of `syntax.regex` in the user's cache."""

from collections.abc import Iterator
from contextlib import contextmanager

from . import cache
from .syntax.regex import programs

# It names their form, so that a release with another form does not read them.
_KEY = "regex programs: flags, compressed words and groups"
_MOST_PROGRAMS = 500


@contextmanager
def cached_regexes() -> Iterator[None]:
    """What an earlier run compiled is not compiled again inside this, and what is new is stored."""
    if not programs:
        programs.update(cache.load(_KEY) or {})
    known = len(programs)
    yield
    if len(programs) > known:
        cache.store(_KEY, programs if len(programs) < _MOST_PROGRAMS else {})
