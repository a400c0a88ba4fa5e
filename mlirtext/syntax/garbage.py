"""Trees are many small objects with cycles. Collecting while one is in use costs more than parsing does."""

import gc
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")

SELDOM = 50_000_000
_WORTH_COLLECTING = 5000


def collected_after(work: Callable[P, R]) -> Callable[P, R]:
    """`work`, with its trees freed once it is done, while they are still in the processor's cache."""

    @wraps(work)
    def run(*arguments: P.args, **options: P.kwargs) -> R:
        thresholds = gc.get_threshold()
        if not (gc.isenabled() and thresholds[0]):
            return work(*arguments, **options)
        gc.set_threshold(SELDOM)
        before = gc.get_count()[0]
        try:
            return work(*arguments, **options)
        finally:
            # Another thread may have set it, and will put it back.
            if thresholds[0] != SELDOM:
                gc.set_threshold(*thresholds)
            if gc.get_count()[0] - before > _WORTH_COLLECTING:
                gc.collect(0)

    return run
