"""`map` over forked workers. Forking hands them the rules and the text without copying either."""

import os
from collections.abc import Callable, Iterator, Sequence
from time import perf_counter
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

# About what it takes to import concurrent.futures and to start its workers.
_START_SECONDS = 0.03
# Each batch wakes the parent, which costs more than a few small files do.
_MOST_BATCHES = 128
_LEAST_BATCH_SECONDS = 0.01

# In a worker, the function and the items that it has inherited.
_inherited: list[Any] = []


class WorkerDied(Exception):
    def __str__(self) -> str:
        return "a worker process died, perhaps for lack of memory; its files and later ones are not done"


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def parallel_map(function: Callable[[T], R], items: Sequence[T], jobs: int, *, at_once: bool = False) -> Iterator[R]:
    """The results in order. Workers only compute, so that stopping them at any time loses nothing.

    Unless `at_once`, this process works alone until its pace shows that workers would save twice what they cost.
    """
    if jobs < 2 or len(items) < 2 or not hasattr(os, "fork"):
        yield from map(function, items)
        return
    if at_once:
        yield from _in_workers(function, items, jobs, 1)
        return
    spent = 0.0
    for done, item in enumerate(items, 1):
        started = perf_counter()
        result = function(item)
        spent += perf_counter() - started
        yield result
        # The first items also pay for imports, so a shorter sample would mislead.
        if spent > _START_SECONDS and (left := len(items) - done) > 1:
            pace = spent / done
            if pace * left * (1 - 1 / min(jobs, left)) > 2 * _START_SECONDS:
                yield from _in_workers(function, items[done:], jobs, int(_LEAST_BATCH_SECONDS / pace))
                return


def _in_workers(function: Callable[[T], R], items: Sequence[T], jobs: int, least_batch: int) -> Iterator[R]:
    import multiprocessing
    from concurrent.futures import wait
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    size = max(least_batch, -(-len(items) // _MOST_BATCHES))
    starts = range(0, len(items), size)
    pool = None
    try:
        if not multiprocessing.current_process().daemon:
            context = multiprocessing.get_context("fork")
            pool = ProcessPoolExecutor(min(jobs, len(starts)), context, _start_worker, (function, items))
    except (OSError, NotImplementedError):
        pass
    if pool is None:
        # A daemon may have no children, and some sandboxes have no semaphores.
        yield from map(function, items)
        return
    # The pool has no public way to stop work that has begun.
    workers, results = pool._processes, pool._result_queue
    try:
        pending = [pool.submit(_run_batch, start, start + size) for start in starts]
        while pending:
            # The pool itself would wait for ever for the rest of a result whose worker died while sending it.
            while not wait(pending[:1], timeout=1).done:
                if not all(worker.is_alive() for worker in workers.values()):
                    raise WorkerDied
            yield from pending.pop(0).result()
    except BrokenProcessPool:
        raise WorkerDied from None
    finally:
        for worker in list(workers.values()):
            worker.kill()
        results._writer.close()  # type: ignore[attr-defined]
        pool.shutdown()


def _start_worker(function: Callable[[Any], Any], items: Sequence[Any]) -> None:
    import signal
    from threading import Thread

    _inherited[:] = function, items
    # A terminal signals the workers too, and only the parent has anything to clean up.
    for number in signal.valid_signals():
        if callable(signal.getsignal(number)):
            signal.signal(number, signal.SIG_DFL)
    Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A parent that is killed outright cannot stop its workers, and they would wait for ever for more work."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _run_batch(start: int, end: int) -> list[Any]:
    function, items = _inherited
    return [*map(function, items[start:end])]
