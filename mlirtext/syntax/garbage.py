"""Trees are many small objects with cycles. Collecting while one is in use costs more than parsing does."""

import gc
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")

SELDOM = 50_000_000
_WORTH_COLLECTING = 5000


def collect_leftovers() -> None:
    """Free the trees of the work before, while they are still in the processor's cache."""
    # A tree that a collection has met while it was in use is in the second generation.
    young, collections, _ = gc.get_count()
    if (young > _WORTH_COLLECTING or collections) and gc.isenabled():
        gc.collect(1)


def uninterrupted(work: Callable[P, R]) -> Callable[P, R]:
    """`work`, with no collection of garbage while it runs."""

    @wraps(work)
    def run(*arguments: P.args, **options: P.kwargs) -> R:
        thresholds = gc.get_threshold()
        if not thresholds[0]:
            return work(*arguments, **options)
        collect_leftovers()
        gc.set_threshold(SELDOM)
        try:
            return work(*arguments, **options)
        finally:
            # Another thread may have set it, and will put it back.
            if thresholds[0] != SELDOM:
                gc.set_threshold(*thresholds)

    return run
