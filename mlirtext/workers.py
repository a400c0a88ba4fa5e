"""`map` over forked workers. Forking hands them the rules and the text without copying either.

`concurrent.futures` would do, but importing and starting it takes as long as a rename in a thousand files.
"""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from time import perf_counter
from typing import Any, NoReturn, TypeVar

T = TypeVar("T")
R = TypeVar("R")

# About what it takes to start the workers, and for them to copy the memory that they touch.
_START_SECONDS = 0.004
# Each batch wakes the parent, which costs more than a few small files do. A batch's number is one byte.
_MOST_BATCHES = 128
_LEAST_BATCH_SECONDS = 0.002
_SIZE_BYTES = 8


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
        # The first item also pays for imports, and would mislead.
        spent += perf_counter() - started if done > 1 else 0
        yield result
        if spent > _START_SECONDS / 2 and (left := len(items) - done) > 1:
            pace, workers = spent / (done - 1), min(jobs, left)
            if pace * left * (1 - 1 / workers) > _START_SECONDS * workers:
                yield from _in_workers(function, items[done:], jobs, int(_LEAST_BATCH_SECONDS / pace))
                return


def _in_workers(function: Callable[[T], R], items: Sequence[T], jobs: int, least_batch: int) -> Iterator[R]:
    """Each worker takes the number of its next batch from one pipe, and sends its results through its own."""
    import _signal as signal  # type: ignore[import-not-found]
    import select
    from _pickle import loads

    size = max(least_batch, -(-len(items) // _MOST_BATCHES))
    batches = [items[start : start + size] for start in range(0, len(items), size)]
    tasks, feed = os.pipe()
    os.write(feed, bytes(range(len(batches))))
    os.close(feed)
    # This one closes when the parent ends, however it does.
    lifeline = os.pipe()
    workers: dict[int, int] = {}
    try:
        _start(workers, min(jobs, len(batches)), lambda output: _work(function, batches, tasks, output, lifeline))
        if not workers:
            yield from map(function, items)
            return
        waiting = select.poll()
        for output in workers:
            waiting.register(output, select.POLLIN)
        done: dict[int, list[R] | BaseException] = {}
        for number in range(len(batches)):
            while number not in done:
                output = waiting.poll()[0][0]
                done.update([loads(_read(output, int.from_bytes(_read(output, _SIZE_BYTES))))])
            if isinstance(results := done.pop(number), BaseException):
                raise results
            yield from results
    finally:
        for process in workers.values():
            # A program that ignores SIGCHLD has no dead children.
            with suppress(ProcessLookupError, ChildProcessError):
                os.kill(process, signal.SIGKILL)
                os.waitpid(process, 0)
        for descriptor in (tasks, *lifeline, *workers):
            os.close(descriptor)


def _start(workers: dict[int, int], count: int, work: Callable[[int], None]) -> None:
    """Adds the process of each worker under the pipe that it writes to. The system may allow fewer, or none."""
    _flush()
    for _ in range(count):
        ends: tuple[int, ...] = ()
        try:
            ends = os.pipe()
            process = os.fork()
        except OSError:
            for end in ends:
                os.close(end)
            return
        if not process:
            _be_a_worker(work, ends[1])
        workers[ends[0]] = process
        os.close(ends[1])


def _be_a_worker(work: Callable[[int], None], output: int) -> NoReturn:
    try:
        import _signal as signal

        # A terminal signals the workers too, and only the parent has anything to clean up.
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if callable(signal.getsignal(number)):
                signal.signal(number, signal.SIG_DFL)
        work(output)
    finally:
        os._exit(1)


def _work(
    function: Callable[[Any], Any], batches: list[Sequence[Any]], tasks: int, output: int, lifeline: tuple[int, int]
) -> None:
    from _pickle import dumps
    from _thread import start_new_thread

    os.close(lifeline[1])
    start_new_thread(lambda: (os.read(lifeline[0], 1), os._exit(1)), ())
    with open(output, "wb") as pipe:
        while task := os.read(tasks, 1):
            try:
                message = dumps((task[0], [*map(function, batches[task[0]])]))
            except BaseException as error:
                message = dumps((task[0], error))
            _flush()
            pipe.writelines([len(message).to_bytes(_SIZE_BYTES), message])
            pipe.flush()
        # So a pipe ends only if its worker dies.
        os.read(lifeline[0], 1)


def _flush() -> None:
    """What a plugin prints must come out once."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(AttributeError, OSError, ValueError):
            stream.flush()


def _read(descriptor: int, size: int) -> bytes:
    blocks = []
    while size and (block := os.read(descriptor, min(size, 1 << 20))):
        blocks.append(block)
        size -= len(block)
    if size:
        raise WorkerDied
    return b"".join(blocks)
