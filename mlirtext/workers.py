"""`map` over forked workers. Forking hands them the rules and the text without copying either."""

import os
import signal
from collections.abc import Callable, Iterator, Sequence
from typing import Any, BinaryIO, NoReturn, TypeVar

T = TypeVar("T")
R = TypeVar("R")

# A ticket is one byte. Each batch also wakes the parent, which costs more than a few small files do.
_MOST_BATCHES = 128


class WorkerDied(Exception):
    pass


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def parallel_map(function: Callable[[T], R], items: Sequence[T], jobs: int) -> Iterator[R]:
    """The results in order. Workers only compute, so that stopping them at any time loses nothing."""
    if jobs < 2 or len(items) < 2 or not hasattr(os, "fork"):
        yield from map(function, items)
        return
    import pickle
    from select import select

    size = -(-len(items) // _MOST_BATCHES)
    count = -(-len(items) // size)
    tickets, ticket_writer = os.pipe()
    os.write(ticket_writer, bytes(range(count)))
    os.close(ticket_writer)
    workers: dict[BinaryIO, int] = {}
    try:
        for _ in range(min(jobs, count)):
            reader, writer = os.pipe()
            if (pid := os.fork()) == 0:
                for inherited in (reader, *(pipe.fileno() for pipe in workers)):
                    os.close(inherited)
                _work(lambda batch: [*map(function, items[batch * size : (batch + 1) * size])], tickets, writer)
            os.close(writer)
            workers[open(reader, "rb", buffering=0)] = pid  # noqa: SIM115
        done: dict[int, Any] = {}
        running = list(workers)
        for batch in range(count):
            while batch not in done:
                if not running:
                    raise WorkerDied(
                        "a worker process died, perhaps for lack of memory; its files and later ones are not done"
                    )
                for pipe in select(running, [], [])[0]:
                    if message := _read(pipe, int.from_bytes(_read(pipe, 8))):
                        done.update([pickle.loads(message)])
                    else:
                        running.remove(pipe)
            results = done.pop(batch)
            if isinstance(results, BaseException):
                raise results
            yield from results
    finally:
        os.close(tickets)
        for pipe, pid in workers.items():
            pipe.close()
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)


def _read(pipe: BinaryIO, size: int) -> bytes:
    """`size` bytes, or none if the pipe ends first."""
    pieces = []
    while size:
        pieces.append(pipe.read(size))
        if not pieces[-1]:
            return b""
        size -= len(pieces[-1])
    return b"".join(pieces)


def _work(run_batch: Callable[[int], Any], tickets: int, writer: int) -> NoReturn:
    import pickle

    try:
        with open(writer, "wb") as pipe:
            while ticket := os.read(tickets, 1):
                try:
                    results = run_batch(ticket[0])
                except Exception as error:
                    results = error
                message = pickle.dumps((ticket[0], results), pickle.HIGHEST_PROTOCOL)
                pipe.write(len(message).to_bytes(8) + message)
                pipe.flush()
    finally:
        os._exit(0)
